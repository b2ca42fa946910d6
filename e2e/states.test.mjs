import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { runHeadless, until } from './support/dsh.mjs'
import { fixture } from './support/home.mjs'
import { load } from './support/model.mjs'
import { withDsh } from './support/suite.mjs'

const STATES = ['manual', 'model', 'off', 'on']
const named = (prefix, states = STATES) => states.map((state) => `${prefix}-${state}`)
const only = (prefix, names) => names.filter((name) => name.startsWith(`${prefix}-`))
const subagent = { tool: 'subagent', input: { description: 'Help', prompt: 'Look around.', run_in_background: false } }

/** Checks every way to a skill in one turn, for skills that are named after the states that they should have. */
async function expectStates(session, prefix) {
  const names = named(prefix)
  const turn = await session.prompt(names.map((name) => `/${name}`).join(' '), names.map(load))
  expect(only(prefix, turn.catalog)).toEqual(named(prefix, ['model', 'on']))
  expect([...new Set(only(prefix, turn.invoked))]).toEqual(named(prefix, ['manual', 'on']))
  expect(turn.results.map(({ isError }) => !isError)).toEqual([false, true, false, true])
  expect(only(prefix, await session.menu())).toEqual(named(prefix, ['manual', 'on']))
}

describe('states reach the model', () => {
  const world = withDsh(async (box) => {
    for (const name of [...named('global'), ...named('mode'), ...named('session'), 'plain']) box.writeSkill(name)
    box.writeSkill('shy', { 'disable-model-invocation': true })
    for (const state of STATES) {
      await box.helm('set', `global-${state}`, state)
      await box.helm('set', `mode-${state}`, state, '--mode', 'standard')
    }
    return { plugins: [fixture('other-skills')] }
  })
  const inSession = (session, name, to) => world.dsh.api('set', { names: [name], to, scope: { session: session.id } })

  test('globally and per mode, on the first step', async () => {
    await expectStates(await world.dsh.create(), 'global')
    await expectStates(await world.dsh.create(), 'mode')
    const { catalog } = await (await world.dsh.create({ mode: 'ptc' })).prompt('hi')
    expect([only('global', catalog), only('mode', catalog)]).toEqual([named('global', ['model', 'on']), named('mode')])
  })

  test('in PTC, code cannot load what is off', async () => {
    const run = (name) => ({
      tool: 'run_code',
      input: { code: `return await tools.skill({ name: '${name}' })`, description: 'Load' },
    })
    const { results } = await (await world.dsh.create({ mode: 'ptc' })).prompt('go', [
      run('global-on'),
      run('global-off'),
    ])
    expect(results[0].text).toContain('Body of global-on.')
    expect(results[1].text).toContain('not available')
  })

  test('a subagent follows its parent, a fork copies it, and both survive a restart', async () => {
    const { dsh } = world
    const parent = await dsh.create()
    for (const state of STATES) await inSession(parent, `session-${state}`, state)
    dsh.model.script('*', ['global', 'mode', 'session'].flatMap((prefix) => named(prefix)).map(load))
    const before = dsh.model.requests.length
    await parent.prompt('delegate', [subagent])
    const child = await until(
      () =>
        dsh.model.requests
          .slice(before)
          .find(({ sessionId, results }) => sessionId !== parent.id && results.length === 12),
      'the subagent',
    )
    for (const prefix of ['global', 'mode', 'session'])
      expect(only(prefix, child.catalog)).toEqual(named(prefix, ['model', 'on']))
    expect(child.results.map(({ isError }) => !isError)).toEqual(Array(3).fill([false, true, false, true]).flat())

    const fork = await parent.fork()
    await inSession(parent, 'plain', 'off')
    for (const prefix of ['global', 'mode', 'session']) await expectStates(fork, prefix)
    expect(await fork.menu()).toContain('plain')

    await dsh.restart()
    expect(only('mode', await dsh.menu(parent.id))).toEqual(named('mode', ['manual', 'on']))
    const resumed = await dsh.open(parent.id)
    for (const prefix of ['global', 'mode', 'session']) await expectStates(resumed, prefix)
    expect(await resumed.menu()).not.toContain('plain')
  })

  test('in headless, which has no mode', async () => {
    const names = named('global')
    const { code, requests } = await runHeadless(world.box, names.map((name) => `/${name}`).join(' '), names.map(load))
    expect(code).toBe(0)
    expect([only('global', requests[0].catalog), only('mode', requests[0].catalog)]).toEqual([
      named('global', ['model', 'on']),
      named('mode'),
    ])
    expect(requests[0].invoked).toEqual(named('global', ['manual', 'on']))
    expect(requests.at(-1).results.map(({ isError }) => !isError)).toEqual([false, true, false, true])
  })

  test('a change reaches a running conversation at its next step, from HTTP and from the command line', async () => {
    const { dsh, box } = world
    const { requests } = await (await dsh.create()).prompt('go', [
      () => dsh.api('set', { names: ['plain'], to: 'off', scope: { mode: 'standard' } }).then(() => load('global-on')),
      async () => {
        await box.helm('undo')
        await until(
          async () => (await dsh.menu(dsh.model.requests.at(-1).sessionId)).includes('plain'),
          'the push',
          1000,
        )
        return load('plain')
      },
    ])
    expect(requests.map(({ catalog }) => catalog.includes('plain'))).toEqual([true, false, true])
    expect(requests[2].results[1].text).toContain('Body of plain.')
  })

  test("off and on again keeps the author's choice, and `on` by name overrides it", async () => {
    const session = await world.dsh.create()
    for (const to of ['off', 'enable']) await inSession(session, 'shy', to)
    expect([(await session.prompt('hi')).catalog.includes('shy'), (await session.menu()).includes('shy')]).toEqual([
      false,
      true,
    ])
    await inSession(session, 'shy', 'on')
    expect((await session.prompt('hi')).catalog).toContain('shy')
  })

  test("another plugin's skills are listed and switched, and its per-agent skills stay with their agent", async () => {
    const { dsh, box } = world
    const cwd = box.project('private')
    const [theirs, other] = [await dsh.create({ cwd }), await dsh.create()]
    const turn = await theirs.prompt('hi', [load('only-mine')])
    expect([turn.catalog.includes('only-mine'), turn.results[0].isError]).toEqual([true, false])
    expect((await other.prompt('hi')).catalog).not.toContain('only-mine')
    const listed = async () =>
      (await dsh.api('list', { context: { session: theirs.id } })).items
        .filter(({ state }) => ['on', 'model'].includes(state))
        .map(({ name }) => name)
    await expect.poll(listed).toEqual(turn.catalog)
    expect(await box.helm('show', 'in-memory')).toMatchObject({ form: 'not-a-file', readOnly: true })
    await inSession(other, 'in-memory', 'off')
    expect((await other.prompt('hi')).catalog).not.toContain('in-memory')
  })

  test('`only` keeps out a skill installed later, and `all` does not lift a global off', async () => {
    const { dsh, box } = world
    const workspace = box.project('narrow')
    await dsh.api('select', { scope: { workspace }, selection: { only: ['plain'] } })
    const [narrow, wide] = [await dsh.create({ cwd: workspace }), await dsh.create({ cwd: workspace })]
    await dsh.api('select', { scope: { session: wide.id }, selection: 'all' })
    await dsh.api('create', {
      form: {
        name: 'later',
        description: 'New.',
        whenToUse: '',
        instructions: 'Do.',
        modelInvocable: true,
        userInvocable: true,
      },
    })
    const turns = await Promise.all([narrow.prompt('hi', [load('later')]), wide.prompt('hi', [load('later')])])
    expect(turns[0].catalog).toEqual(['plain'])
    expect([turns[1].catalog.includes('later'), turns[1].catalog.includes('global-off')]).toEqual([true, false])
    expect(turns.map(({ results }) => results[0].isError)).toEqual([true, false])
  })

  test('a workspace rule holds after the model changes directory', async () => {
    const { dsh, box } = world
    const [workspace, elsewhere] = [box.project('ruled'), box.project('elsewhere')]
    box.writeSkill('over-there', { dir: path.join(elsewhere, '.agents/skills') })
    await dsh.api('set', { names: ['plain'], to: 'off', scope: { workspace } })
    const { requests, results } = await (await dsh.create({ cwd: workspace })).prompt('go', [
      { tool: 'working_directory', input: { cd: elsewhere } },
      load('plain'),
    ])
    expect(requests[1].catalog).toContain('over-there')
    expect([requests[1].catalog.includes('plain'), results[1].isError]).toEqual([false, true])
  })
})
