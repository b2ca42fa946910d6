// Against the real `skills` command, which keeps the same layout.

import fs from 'node:fs'
import path from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { createHome, skillsCommand, skillText, write } from './support/home.mjs'

const box = createHome({ installed: false })
afterAll(box.remove)
const claude = path.join(box.home, '.claude/skills')
for (const tool of ['.claude', '.qwen']) fs.mkdirSync(path.join(box.home, tool))

async function skills(...args) {
  const { code, stdout, stderr } = await box.run(process.execPath, [...skillsCommand, ...args])
  expect(code, stdout + stderr).toBe(0)
  return stdout
}
const listed = async () =>
  JSON.parse(await skills('list', '-g', '--json'))
    .map(({ name }) => name)
    .sort()

test('it lists and removes what we share', async () => {
  box.writeSkill('ours')
  await box.helm('share', 'ours')
  expect(JSON.parse(await skills('list', '-g', '--json'))).toMatchObject([
    { name: 'ours', agents: expect.arrayContaining(['Claude Code', 'Qwen Code']) },
  ])
  await skills('remove', 'ours', '-g', '-y')
  expect([fs.readdirSync(box.shared), fs.readdirSync(claude), (await box.helm('list')).skills]).toEqual([[], [], []])
})

test('we list, update, unshare and remove what it installed, and its lock keeps the rest', async () => {
  const source = path.join(box.root, 'source')
  for (const name of ['one', 'two', 'three']) box.writeSkill(name, { dir: source })
  await skills('add', source, '-g', '-y', '--skill', '*', '-a', 'claude-code', 'qwen-code')
  const lockFile = path.join(box.home, '.agents/.skill-lock.json')
  const lock = () => JSON.parse(fs.readFileSync(lockFile, 'utf8'))
  write(lockFile, JSON.stringify({ ...lock(), dismissed: { prompt: true }, unknown: 1 }, null, 2))
  const before = lock()
  expect((await box.helm('list')).skills.map(({ name }) => name)).toEqual(['one', 'three', 'two'])
  expect((await box.helm('outdated')).skills.map(({ status }) => status)).toEqual(['current', 'current', 'current'])

  await box.helm('unshare', 'one')
  await box.helm('remove', 'two')
  expect([await listed(), fs.readdirSync(claude), lock()]).toEqual([
    ['three'],
    ['three'],
    { ...before, skills: { three: before.skills.three } },
  ])
  await box.helm('trash', 'restore', 'two')
  expect([await listed(), lock().skills.two]).toEqual([['three', 'two'], before.skills.two])

  const changed = skillText('three', { body: 'Better.' })
  write(path.join(source, 'three/SKILL.md'), changed)
  await box.helm('outdated')
  expect((await box.helm('list')).skills[1]).toMatchObject({ name: 'three', origin: { status: 'changed' } })
  expect((await box.helm('update')).updated).toEqual(['three'])
  expect(fs.readFileSync(path.join(claude, 'three/SKILL.md'), 'utf8')).toBe(changed)
})

test('its project lock is adopted', async () => {
  box.writeSkill('shared-with-team', { dir: path.join(box.project(), 'vendor') })
  await skills('add', './vendor', '-y', '-a', 'codex')
  await box.helm('sync', '--adopt')
  expect(await box.helm('sync', '--check')).toMatchObject({ locked: 1, differences: [] })
})
