// The page, chat and several command lines at once, while files change underneath and the engine is killed.

import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { skillText, snapshot, write } from './support/home.mjs'
import { withDsh } from './support/suite.mjs'

const ROUNDS = 25
const NAMES = Array.from({ length: 10 }, (_, index) => `skill-${index}`)
const world = withDsh((box) => {
  for (const name of NAMES) write(path.join(path.dirname(box.writeSkill(name)), 'data/marker.txt'), `marker of ${name}`)
  fs.mkdirSync(path.join(box.home, '.claude'))
})

test('afterwards the catalog, the page and the disk agree, and nothing is lost', async () => {
  const { dsh, box } = world
  let seed = 7
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647
    return items[seed % items.length]
  }
  const [page, session] = [await world.tab(), await dsh.create()]
  await page.openSkills()
  dsh.answer = () => 'allowed-once'
  // Any one of them may be refused, or cut off by the kill.
  const repeat = async (act) => {
    for (let round = 0; round < ROUNDS; round++)
      await act(round).then(
        () => sleep(60),
        () => sleep(60),
      )
  }
  const commands = (name) => [
    ['set', name, pick(['off', 'manual', 'inherit'])],
    ['remove', name],
    ['trash', 'restore', name],
    ['share', name],
    ['unshare', name],
    ['edit', name, '--description', `Edit ${seed}.`],
    ['undo'],
  ]
  const requests = (name) => [
    ['remove', { names: [name] }],
    ['trash.restore', { ids: [name] }],
    ['audience', { skills: { names: [name] }, allAgents: true }],
    ['undo', {}],
  ]
  let isBusy = true
  const killer = (async () => {
    for (; isBusy; await sleep(pick([300, 700, 1100]))) if (dsh.enginePid()) process.kill(dsh.enginePid(), 'SIGKILL')
  })()
  await Promise.all([
    ...[1, 2, 3].map(() => repeat(() => box.helm(...pick(commands(pick(NAMES)))))),
    repeat(() => dsh.api(...pick(requests(pick(NAMES))))),
    repeat(() => page.getByRole('switch', { name: `${pick(NAMES)}: Standard` }).click({ timeout: 300 })),
    repeat(() =>
      session.prompt('go', [
        { tool: 'skills_manager_set_enabled', input: { name: pick(NAMES), enabled: pick([true, false]) } },
      ]),
    ),
    repeat(async (round) =>
      write(
        path.join(box.skills, `by-hand-${round % 3}/SKILL.md`),
        skillText(`by-hand-${round % 3}`, { body: String(round) }),
      ),
    ),
  ])
  isBusy = false
  await killer

  await expect
    .poll(
      () =>
        dsh.api('refresh').then(
          () => true,
          () => false,
        ),
      { timeout: 60_000 },
    )
    .toBe(true)
  const { skills } = await box.helm('list', '--mode', 'standard')
  const onDisk = [box.skills, box.shared].flatMap((root) => (fs.existsSync(root) ? fs.readdirSync(root) : [])).sort()
  expect(skills.map(({ name }) => name)).toEqual(onDisk)
  const on = skills.filter(({ state }) => state === 'on').map(({ name }) => name)
  await expect.poll(async () => (await session.prompt('hi')).catalog).toEqual(on)
  await page.setViewportSize({ width: 1440, height: 1400 })
  await expect.poll(page.rows).toEqual(onDisk)
  expect(await page.getByRole('switch', { name: /: Standard$/, checked: true }).count()).toBe(on.length)

  const places = [...skills.map(({ id }) => id), ...(await box.helm('trash')).entries.map(({ id }) => id)]
  expect(places.flatMap((place) => snapshot(place).data?.['marker.txt'] ?? []).sort()).toEqual(
    NAMES.map((name) => `marker of ${name}`),
  )
  expect(await box.helm('doctor')).toMatchObject({ problems: [], warnings: [] })
  expect((await box.helm('agents')).agents).toMatchObject([{ deadLinks: 0, missingLinks: 0 }])
  expect((await box.helm('log', '--limit', '999')).operations.length).toBeGreaterThan(ROUNDS)
})
