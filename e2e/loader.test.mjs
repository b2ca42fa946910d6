// `list` and `doctor` against DSH's own loader. SKILLHELM_CORPUS names a folder of more skills to lay flat beside these.

import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { skillText, write } from './support/home.mjs'
import { withDsh } from './support/suite.mjs'

const header = (lines) => `---\n${lines}\n---\nBody.\n`
const ODD = {
  bom: `\ufeff${skillText('bom')}`,
  'two-boms': `\ufeff\ufeff${skillText('two-boms')}`,
  crlf: skillText('crlf').replaceAll('\n', '\r\n'),
  cr: skillText('cr').replaceAll('\n', '\r'),
  utf16: Buffer.from(`\ufeff${skillText('utf16')}`, 'utf16le'),
  gbk: Buffer.from(header('name: gbk\ndescription: \xd6\xdc\xb1\xa8\xc9\xfa\xb3\xc9'), 'latin1'),
  'late-bad-byte': Buffer.from(`${skillText('late-bad-byte')}${'x'.repeat(20_000)}\xff`, 'latin1'),
  'late-nul': `${skillText('late-nul')}${'x'.repeat(9000)}\0`,
  blank: `\n${skillText('blank')}`,
  'fence-space': skillText('fence-space').replace('---', '--- '),
  'no-body': '---\nname: no-body\ndescription: d\n---',
  bare: '# Bare\n\nNo frontmatter.\n',
  upper: header('name: Upper Name\ndescription: d'),
  chinese: header('name: 周报\ndescription: d'),
  number: header('name: 2024\ndescription: d'),
  exponent: header('name: 1e3\ndescription: d'),
  colon: header('name: colon\ndescription: Use when: x'),
  control: header('name: control\ndescription: it\x92s \x1b[1mbold'),
  'no-break': header('name: no-break\ndescription:\u00a0d\nlicense: MIT'),
  hash: header('name: hash\ndescription: C# and more # a comment'),
  yes: header('name: yes\ndescription: no'),
  list: header('name: list\ndescription: [a, b]'),
  folded: header('name: folded\ndescription: >\n  two\n  lines\n'),
  literal: header('name: literal\ndescription: |-\n  <b> &\n  more'),
  continued: header('name: continued\ndescription: one\n  two'),
  flow: header('{name: flow, description: "d\\u00e9"}'),
  closing: header('name: closing\ndescription: d\ntags: [\n  a,\n]'),
  alias: header('x: &d shared\nname: alias\ndescription: *d'),
  tagged: header('name: tagged\ndescription: !!str 12'),
  tab: header('name: tab\ndescription: d\nmetadata:\n\tintro: x'),
  'tab-value': header('name:\ttab-value\ndescription:\td'),
  indented: header('  name: indented\n  description: d'),
  old: header('name: old\ndescription: d\nuserInvocable: false'),
  worded: header('name: worded\ndescription: d\ndisable-model-invocation: "Yes"'),
  zero: header('name: zero\ndescription: d\nuser-invocable: 0'),
  'null-switch': header('name: null-switch\ndescription: d\nuser-invocable:'),
  long: skillText('long', { description: '字'.repeat(600) }),
  'other-folder': skillText('declared'),
  '.hidden': skillText('clash', { description: 'The hidden one.' }),
  clash: skillText('clash'),
  B_case: skillText('case', { description: 'Second.' }),
  a_case: skillText('case', { description: 'First.' }),
  '.system': skillText('system'),
}

const world = withDsh((box) => {
  for (const [folder, content] of Object.entries(ODD)) write(path.join(box.skills, folder, 'SKILL.md'), content)
  write(path.join(box.skills, 'flat.md'), skillText('flat'))
  write(path.join(box.skills, 'loud.MD'), skillText('loud'))
  write(path.join(box.skills, 'README.md'), 'My skills.')
  write(path.join(box.skills, 'lower/skill.md'), skillText('lower'))
  for (const name of ['deep-a', 'deep-b']) box.writeSkill(name, { dir: path.join(box.skills, 'collection') })
  box.writeSkill('wrapped', { dir: path.join(box.skills, 'wrapped') })
  fs.symlinkSync(path.dirname(box.writeSkill('linked', { dir: box.root })), path.join(box.skills, 'linked'))
  fs.symlinkSync('nowhere', path.join(box.skills, 'dangling'))
  const roots = [
    path.join(box.project(), '.dsh/skills'),
    path.join(box.project(), '.agents/skills'),
    box.skills,
    box.shared,
    path.join(box.root, 'bundled'),
  ]
  for (const [rank, dir] of roots.entries()) {
    for (let name = 0; name <= rank; name++) box.writeSkill(`rank-${name}`, { dir, description: `From root ${rank}.` })
  }
  box.env.DSH_BUNDLED_SKILL_DIR = roots.at(-1)
  const corpus = process.env.SKILLHELM_CORPUS
  for (const [index, file] of (corpus ? fs.readdirSync(corpus, { recursive: true }) : [])
    .filter((name) => name.endsWith('SKILL.md'))
    .entries()) {
    write(
      path.join(box.skills, `${path.basename(path.dirname(file))}-${index}`, 'SKILL.md'),
      fs.readFileSync(path.join(corpus, file)),
    )
  }
})

async function expectAgreement() {
  const session = await world.dsh.create()
  const { skills } = await world.box.helm('list')
  const theirs = (await world.dsh.rpc('skills/list', { request: { sessionId: session.id } })).skills
  const inMenu = skills.filter(({ access }) => access.menu)
  expect(inMenu.map(({ name, description, path: file }) => [name, description, fs.realpathSync(file)])).toEqual(
    theirs.map(({ name, description, path: file }) => [name, description, file]),
  )
  expect(skills.filter(({ access }) => access.catalog).map(({ name }) => name)).toEqual(
    (await session.prompt('hi')).catalog,
  )
  return skills
}

test('list agrees with DSH, doctor names all the rest, and after its repairs DSH loads them', async () => {
  const { box } = world
  const loaded = await expectAgreement()
  expect(loaded.map(({ name }) => name)).toEqual(expect.arrayContaining(['bom', 'flat', 'linked', 'rank-4']))
  const diagnose = async () => JSON.parse((await box.run(process.env.SKILLHELM, ['doctor', '--json'])).stdout)
  const { problems, warnings } = await diagnose()
  const files = fs
    .readdirSync(box.skills)
    .map((entry) => path.join(box.skills, entry, 'SKILL.md'))
    .filter((file) => fs.existsSync(file) && !file.includes('.system'))
  const accounted = [...loaded, ...problems, ...warnings.filter(({ code }) => code === 'shadowed')].map(
    ({ path: file }) => file,
  )
  expect(accounted.filter((file) => files.includes(file)).sort()).toEqual(files.sort())
  expect(problems.filter(({ fixable }) => !fixable)).toEqual([])

  const { repairs } = await world.dsh.api('doctor.fix')
  expect([repairs.length, (await diagnose()).problems]).toEqual([problems.length, []])
  // All but the dangling link have become skills.
  expect((await expectAgreement()).length).toBe(loaded.length + problems.length - 1)
  if (process.env.SKILLHELM_CORPUS)
    console.log(`${files.length} files, ${loaded.length} loaded, ${problems.length} repaired`)
})

test('a link loop stops DSH from listing anything, and is named', async () => {
  const { box, dsh } = world
  const loop = path.join(box.shared, 'loop')
  fs.symlinkSync('loop', loop)
  await expect
    .poll(async () => (await dsh.api('overview')).blocking.map(({ path: file, code }) => [file, code]))
    .toEqual([[loop, 'link-loop']])
  expect((await (await dsh.create({ cwd: box.project('fresh') })).prompt('hi')).catalog).toEqual([])
  await dsh.api('doctor.fix')
  expect((await (await dsh.create({ cwd: box.project('fresh') })).prompt('hi')).catalog).toContain('flat')
})
