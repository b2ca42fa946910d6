// How often DSH reads the user's skills, and that sharing a reading never gives a wrong catalog.

import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { fixture } from './support/home.mjs'
import { load } from './support/model.mjs'
import { withDsh } from './support/suite.mjs'

describe("a reading of the user's root", () => {
  const world = withDsh((box) => {
    for (const name of ['mine', 'both']) box.writeSkill(name)
    box.writeSkill('both', { dir: path.join(box.project('site'), '.dsh/skills'), body: "The project's." })
    box.writeSkill('ours', { dir: path.join(box.project('site'), '.agents/skills') })
    return { plugins: [fixture('slow-disk')] }
  })
  const listings = () => fs.readFileSync(path.join(world.box.home, 'listings'), 'utf8')
  const turnIn = async (project, steps) =>
    (await world.dsh.create({ cwd: world.box.project(project) })).prompt('go', steps)

  test('serves every folder, each with its own project skills, and outlasts a switch', async () => {
    await turnIn('first')
    const before = listings()
    const [site, other] = [await turnIn('site', [load('both')]), await turnIn('other', [load('both')])]
    expect([site.catalog, other.catalog]).toEqual([
      ['both', 'mine', 'ours'],
      ['both', 'mine'],
    ])
    expect([site.results[0].text, other.results[0].text]).toEqual([
      expect.stringContaining("The project's."),
      expect.stringContaining('Body of both.'),
    ])
    await world.dsh.api('set', { names: ['mine'], to: 'off' })
    expect((await turnIn('third')).catalog).toEqual(['both'])
    expect([before.length > 0, listings()]).toEqual([true, before])
  })

  test("is followed by another when a project's first skill appears", async () => {
    world.box.writeSkill('late', { dir: path.join(world.box.project('other'), '.dsh/skills') })
    await expect.poll(async () => (await turnIn('other')).catalog).toEqual(['both', 'late'])
  })

  test('is never joined by a second during a burst of changes, and the last change arrives', async () => {
    for (let index = 0; index < 10; index++) {
      world.box.writeSkill(`burst-${index}`)
      await sleep(150)
    }
    await expect.poll(async () => (await turnIn('first')).catalog).toContain('burst-9')
    expect(listings()).not.toContain('++')
  })
})

describe('a provider that answers by who asks', () => {
  const world = withDsh(() => ({ plugins: [fixture('by-scope')] }))

  test('is never served from a shared scan', async () => {
    for (const session of [await world.dsh.create(), await world.dsh.create()]) {
      expect((await session.prompt('hi')).catalog).toEqual([`for-${session.id.replace(/[^a-z0-9]/g, '')}`])
    }
  })
})
