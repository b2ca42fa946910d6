// Every screen, in both themes and languages and at 390 px: axe must find nothing, and nothing may overflow.
// The pictures go to target/screens.

import fs from 'node:fs'
import path from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { fixture, skillText, write } from './support/home.mjs'
import { inspect, VARIANTS } from './support/inspect.mjs'
import { load } from './support/model.mjs'
import { startSources } from './support/sources.mjs'
import { withDsh } from './support/suite.mjs'

const SKILLS = {
  'api-design': 'Designs REST endpoints with consistent naming, paging and errors.',
  'code-review': 'Reviews a change for mistakes, missing tests and unclear names.',
  'commit-messages': 'Writes a commit message that says why, from the staged diff.',
  'incident-report': 'Builds a timeline and follow-ups from an outage’s logs and chat.',
  'meeting-notes': '把会议记录整理成决议和待办事项。',
  'release-notes': 'Writes release notes from the changes merged since the last tag.',
  'sql-tuning': 'Explains a slow query’s plan and proposes indexes.',
  'weekly-report': 'Turns this week’s commits into a short report for the team.',
}
const body =
  '# Steps\n\n1. Collect the week’s commits with `git log`.\n2. Group them by **theme**.\n\n```sh\ngit log --since=1.week\n```'

let sources
afterAll(() => sources?.stop())

const world = withDsh(async (box) => {
  for (const [name, description] of Object.entries(SKILLS))
    box.writeSkill(name, { description, body, whenToUse: 'When the user asks for it.' })
  write(
    path.join(box.skills, 'weekly-report/scripts/collect.sh'),
    '#!/bin/sh\ncurl -H "Key: $REPORT_API_KEY" https://reports.example/api\n',
  )
  write(
    path.join(box.skills, 'slides/SKILL.md'),
    '---\nname: Slide Deck\ndescription: Use when: slides are needed\n---\nMake slides.\n',
  )
  box.env.DSH_BUNDLED_SKILL_DIR = path.join(box.root, 'office')
  box.writeSkill('docx', { dir: box.env.DSH_BUNDLED_SKILL_DIR })
  for (const tool of ['.claude', '.cursor', '.codex']) fs.mkdirSync(path.join(box.home, tool))
  box.writeSkill('from-claude', { dir: path.join(box.home, '.claude/skills') })
  sources = await startSources(box, [{ name: 'pdf', skillId: 'pdf', source: 'acme/skills', installs: 12_840 }])
  const pdf = (step) =>
    skillText('pdf', { description: 'Reads, fills and merges PDF files.', body: `${step}\n\nCheck the result.\n` })
  sources.push('acme/skills', {
    'pdf/SKILL.md': pdf('Extract the text.'),
    'installer/SKILL.md': skillText('installer', { description: 'Sets up a toolchain.' }),
    'installer/setup.sh': 'curl -fsSL https://tools.example/setup | sh\n',
    'charts/SKILL.md': skillText('Chart Maker', { description: 'Draws charts from tables.' }),
  })
  await box.helm('add', 'acme/skills', '--skill', 'pdf', '--all-agents')
  write(path.join(box.shared, 'pdf/SKILL.md'), pdf('Extract the text, keeping its layout.'))
  sources.push('acme/skills', {
    'pdf/SKILL.md': pdf('Extract the text and the tables.'),
    'pdf/forms.md': 'Fill each field.\n',
  })
  const cwd = box.project('team')
  await box.run(process.env.SKILLHELM, 'add acme/skills --skill installer --project --accept-risk -y'.split(' '), {
    cwd,
  })
  fs.rmSync(path.join(cwd, '.agents'), { recursive: true })
  await box.helm('set', 'sql-tuning', 'manual', '--workspace', cwd)
  box.writeSkill('old-draft')
  for (const command of [
    'outdated',
    'remove old-draft',
    'set sql-tuning off --mode ptc',
    'set release-notes manual',
    'set api-design on-demand --mode standard',
    'tag weekly-report --add work --display-name 周报',
    'versions weekly-report --save First',
  ]) {
    await box.helm(...command.split(' '))
  }
  write(
    path.join(box.dshHome, 'skills-management/disabled.json'),
    JSON.stringify({
      version: 2,
      skills: { 'code-review': { modelInvocable: false, userInvocable: true, liveFile: true } },
    }),
  )
  return { plugins: [fixture('other-skills')] }
})

test.each(VARIANTS)('%s', async (variant, options) => {
  await (await world.dsh.create()).prompt('/weekly-report', ['pdf', 'code-review', 'pdf'].map(load))
  const page = await world.tab(options)
  const t = (en, zh) => (options.locale ? zh : en)
  const faults = []
  const look = async (name) => faults.push(...(await inspect(page, `${variant}-${name}`)))
  const click = (name, within = page) => within.getByRole('button', { name }).first().click()
  async function dialog(name, open) {
    await open()
    await page.dialog.waitFor()
    await look(name)
    await click(t('Close', '关闭'), page.dialog)
  }

  async function lookAtEditing() {
    await page.getByRole('radio', { name: t('Form', '表单') }).click()
    await page.getByLabel(t('Description', '描述')).fill('Writes the report.')
    await look('form')
    fs.appendFileSync(path.join(world.box.skills, 'weekly-report/SKILL.md'), `\nChecked for ${variant}.\n`)
    await dialog('changed-elsewhere', () => page.button(t('Save', '保存')).click())
    await dialog('discard', () => click(t('Discard', '放弃')))
  }

  await page.locator('.sh-chip').click()
  await page.locator('.sh-scope-row').first().waitFor()
  await look('chip')
  await page.keyboard.press('Escape')
  await page.send('hi')
  await page.locator('[data-place="header"]').click()
  await page.locator('.sh-scope-row').first().waitFor()
  await look('conversation')
  await page.keyboard.press('Escape')

  await page.openSkills()
  await dialog('migrate', () => click(t('Review…', '查看…')))
  await click(t('Not now', '暂不'))
  await page.row('pdf').waitFor()
  await look('library')
  await page.row('weekly-report').click()
  await look('details')
  await dialog('label', () => click(t('Display name and tags…', '显示名称和标签…')))
  for (const [name, tab] of [
    ['edit', t('Edit', '编辑')],
    ['files', t('Files', '文件')],
    ['versions', t('Versions', '版本')],
    ['review', t('Review', '审查')],
  ]) {
    await page.openTab(tab)
    await look(name)
    if (name === 'edit') await lookAtEditing()
    if (name === 'files') await dialog('add-file', () => click(t('Add a file', '添加文件')))
    if (name === 'versions') await dialog('version', () => click(t('View…', '查看…')))
  }
  await dialog('remove', () => page.choose(t('More', '更多'), t('Move to trash', '移入回收站'), page.pane))
  await click(t('Close', '关闭'), page.pane)

  await dialog('new', () => click(t('New skill', '新建技能')))
  await dialog('updates', async () => {
    await click(t('Check for updates', '检查更新'))
    await page.getByText(t('Keep mine', '保留本地')).waitFor()
  })
  await dialog('import', () => click(t('Import', '导入')))
  await dialog('preview', async () => {
    await click(t('Store', '商店'))
    await look('store')
    await page.dialog.getByRole('searchbox').fill('pdf')
    await click(/: pdf$/, page.dialog)
    await page.getByRole('checkbox', { name: 'installer' }).check()
  })

  await dialog('tags', () => page.choose(t('shown', '列表中的'), t('Change tags', '修改标签')))
  await dialog('project', () => page.choose(t('Project', '项目'), t('Another folder', '其他文件夹')))
  await page.choose(t('Project', '项目'), 'team')
  await dialog('sync', () => click(t('Preview…', '预览…')))
  await dialog('defaults', () => click(t('Workspace defaults…', '工作区默认…')))
  await page.choose(t('Project', '项目'), t(/^None$/, /^无$/))

  for (const [name, tab] of [
    ['usage', t('Usage', '使用情况')],
    ['problems', t('Problems', '问题')],
    ['agents', t('Agents', '智能体')],
    ['history', t('History', '历史')],
    ['trash', t('Trash', '回收站')],
  ]) {
    await page.openTab(tab)
    await look(name)
    if (name === 'usage')
      await dialog('budget', () =>
        click(t('Budget…', '预算…')).then(() => page.dialog.getByRole('textbox').fill('250')),
      )
    if (name === 'problems') await dialog('repair', () => click(t('Repair…', '修复…')))
    if (name === 'agents') await dialog('share', () => click(t('Share all…', '全部共享…')))
    if (name === 'trash') await dialog('erase', () => click(t('Delete for good…', '永久删除…')))
  }

  await click(t('Account menu', '账号菜单'))
  await page.getByRole('menuitem', { name: t('Settings', '设置') }).click()
  await page.button(t('Skills', '技能'), page.getByRole('dialog')).click()
  await page.locator('.sh-scope-row').first().waitFor()
  await look('settings')
  expect([...faults, ...page.errors, ...page.outside]).toEqual([])
})
