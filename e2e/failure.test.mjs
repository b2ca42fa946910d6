import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { until } from './support/dsh.mjs'
import { fixture, snapshot } from './support/home.mjs'
import { load } from './support/model.mjs'
import { withDsh } from './support/suite.mjs'

async function withOneOff(box) {
  for (const name of ['alpha', 'beta']) box.writeSkill(name)
  await box.helm('set', 'alpha', 'off')
}

describe('when the engine or its state fails', () => {
  const world = withDsh(withOneOff)
  const executable = () => path.join(world.box.dshHome, 'profiles/web/node_modules/dsh-skillhelm/bin/skillhelm')

  test('killed, it leaves an off skill off, chat goes on, and it comes back', async () => {
    const { dsh } = world
    const session = await dsh.create()
    await session.prompt('hi')
    const pid = dsh.enginePid()
    fs.renameSync(executable(), `${executable()}.away`)
    process.kill(pid, 'SIGKILL')
    await until(() => !dsh.enginePid(), 'the engine to end')
    const turn = await session.prompt('go', [load('alpha'), load('beta')])
    expect([turn.catalog, turn.results.map(({ isError }) => isError)]).toEqual([['beta'], [true, false]])
    // Nobody can say what a new conversation may have, so it has nothing.
    expect((await (await dsh.create()).prompt('hi')).catalog).toEqual([])
    expect((await dsh.api('health')).closedBecause).not.toBeNull()

    fs.renameSync(`${executable()}.away`, executable())
    await until(() => dsh.enginePid(), 'the engine to start again')
    expect((await (await dsh.create()).prompt('hi')).catalog).toEqual(['beta'])
  })

  test('killed just after a switch, it does not serve the skill from before the switch', async () => {
    const { dsh } = world
    const [session, pid] = [await dsh.create(), dsh.enginePid()]
    await session.prompt('hi')
    const { operation } = await dsh.api('set', { names: ['beta'], to: 'off' })
    process.kill(pid, 'SIGKILL')
    expect((await session.prompt('go', [load('beta')])).catalog).toEqual([])
    await expect.poll(() => dsh.api('undo', { id: operation }).catch(() => {})).toBeDefined()
  })

  test('a damaged state file is reported and keeps its bytes, until doctor restores the last good copy', async () => {
    const { dsh, box } = world
    const state = path.join(box.dshHome, 'skillhelm/state.db')
    await dsh.restart(() => fs.writeFileSync(state, 'not a database '.repeat(99)))
    const session = await dsh.create()
    expect((await session.prompt('go', [load('alpha')])).results[0].isError).toBe(true)
    const page = await world.tab()
    await page.openSkills()
    await page.getByRole('alert').filter({ hasText: 'state.db is damaged' }).first().waitFor()
    await expect(box.helm('set', 'beta', 'off')).rejects.toThrow('is damaged')
    expect(fs.readFileSync(state, 'utf8')).toBe('not a database '.repeat(99))

    await box.helm('doctor', '--fix')
    await expect.poll(session.menu).toEqual(['beta'])
    await expect.poll(page.rows).toEqual(['alpha', 'beta'])
  })

  test('without an engine for this platform, a user who has restricted nothing has a working DSH and a clear message', async () => {
    const { dsh, box } = world
    await box.helm('set', 'alpha', 'inherit')
    await dsh.restart(() => fs.rmSync(executable()))
    expect((await (await dsh.create()).prompt('hi')).catalog).toEqual(['alpha', 'beta'])
    await expect(dsh.api('list')).rejects.toThrow(/503.*unsupported-platform/)
  })
})

describe('in a DSH whose registry cannot be wrapped', () => {
  const world = withDsh(async (box) => {
    await withOneOff(box)
    return { plugins: [fixture('bypass')], patch: [{ id: 'skillhelm', inject: ['bypassed'] }] }
  })

  test('the page says so, and the guard still refuses a skill that is off', async () => {
    const turn = await (await world.dsh.create()).prompt('go', [load('alpha'), load('beta')])
    expect([turn.catalog, turn.results.map(({ isError }) => isError)]).toEqual([
      ['alpha', 'beta'],
      [true, false],
    ])
    const page = await world.tab()
    await page.openSkills()
    await page.getByRole('alert').filter({ hasText: 'cannot filter skills in this DSH' }).waitFor()
  })
})

describe('removing the plugin', () => {
  const world = withDsh(withOneOff)

  test('leaves DSH as it was, and installing again brings the settings back', async () => {
    const { dsh, box } = world
    const patch = path.join(box.dshHome, 'profiles/web/cordis.patch.yml')
    const untouched = () => [snapshot(box.skills), fs.existsSync(patch) && fs.readFileSync(patch, 'utf8')]
    const before = untouched()
    await dsh.api('set', { names: ['beta'], to: 'on-demand', scope: { mode: 'standard' } })
    const earlier = await dsh.create()
    expect((await earlier.prompt('hi')).catalog).toEqual([])

    // The profile was copied here, so pnpm must make its own modules before it will change them.
    await dsh.restart(async () => {
      fs.rmSync(path.join(box.dshHome, 'profiles/web/node_modules'), { recursive: true })
      await box.helm('setup')
      expect(await box.run('dsh', ['plugin', '--profile', 'web', 'remove', 'dsh-skillhelm'])).toMatchObject({ code: 0 })
    })
    for (const mode of ['standard', 'ptc', 'minimal', 'cordis']) {
      const { catalog } = await (await dsh.create({ mode })).prompt('hi')
      if (['standard', 'ptc'].includes(mode)) expect(catalog).toEqual(['alpha', 'beta'])
    }
    expect((await (await dsh.open(earlier.id)).prompt('again')).catalog).toEqual(['alpha', 'beta'])

    await dsh.restart(() => box.helm('setup'))
    expect((await (await dsh.create({ mode: 'ptc' })).prompt('hi')).catalog).toEqual(['beta'])
    expect(untouched()).toEqual(before)
  })
})
