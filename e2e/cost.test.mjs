import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { runHeadless } from './support/dsh.mjs'
import { write } from './support/home.mjs'
import { generateLibrary } from './support/library.mjs'
import { load } from './support/model.mjs'
import { withDsh } from './support/suite.mjs'

const search = (query) => ({ tool: 'skill_search', input: { query } })
const isNote = (text) => text.includes('`skill_search`')
const code = (source) => ({ tool: 'run_code', input: { code: source, description: 'Run' } })

describe('with 1,000 skills', () => {
  const world = withDsh((box) => {
    if (process.env.SKILLHELM_LIBRARY) fs.cpSync(process.env.SKILLHELM_LIBRARY, box.skills, { recursive: true })
    else generateLibrary(box.skills, 997)
    for (const name of ['hidden', 'closed', 'by-hand'])
      box.writeSkill(`zebra-${name}`, { description: `Counts the stripes of a zebra. ${'<中文> & more. '.repeat(45)}` })
  })

  test("a mode's count is that of the catalog that DSH sent", async () => {
    const { catalogs } = await (await world.dsh.create()).prompt('hi')
    const [sent, { cost }] = [
      await world.box.countTokens(catalogs[0]),
      await world.box.helm('list', '--mode', 'standard'),
    ]
    console.log(`the catalog has ${sent} tokens, and Skillhelm says ${cost.tokens}`)
    expect(cost.tokens).toBe(sent)
  })

  test('a budget of 1,500 leaves under 1,950, the model finds and loads the rest, and the set does not drift', async () => {
    const { dsh, box } = world
    for (const [name, to] of [
      ['zebra-closed', 'off'],
      ['zebra-by-hand', 'manual'],
    ])
      await dsh.api('set', { names: [name], to })
    await dsh.api('budget.set', { tokens: 1500 })
    const session = await dsh.create()
    const turn = await session.prompt('go', [search('zebra stripes'), load('zebra-hidden'), load('zebra-by-hand')])
    const note = turn.texts[turn.texts.indexOf(turn.catalogs[0]) + 1]
    const spent = await box.countTokens(
      [turn.catalogs[0], note, JSON.stringify(turn.body.tools.find(({ name }) => name === 'skill_search'))].join('\n'),
    )
    console.log(`catalog, note and search tool: ${spent} tokens`)
    expect([spent < 1950, isNote(note), turn.catalog.includes('zebra-hidden')]).toEqual([true, true, false])
    expect(turn.results[0].text.match(/zebra-[a-z-]+/g)).toEqual(['zebra-hidden'])
    expect(turn.results.map(({ isError }) => isError)).toEqual([false, false, true])
    expect(await session.menu()).toContain('zebra-hidden')
    expect(await box.helm('why', 'zebra-hidden', '--session', session.id)).toMatchObject({
      state: 'on-demand',
      reasonCode: 'budget',
    })

    await expect
      .poll(async () => (await dsh.api('usage')).skills.find(({ name }) => name === 'zebra-hidden').model)
      .toBe(1)
    await dsh.api('set', { names: ['zebra-by-hand'], to: 'off' })
    expect((await session.prompt('again')).catalogs).toHaveLength(1)
    expect((await (await dsh.create()).prompt('hi')).catalog).toContain('zebra-hidden')
  })
})

describe('with a few skills', () => {
  const world = withDsh((box) => ['alpha', 'beta', 'gamma', 'idle'].forEach((name) => void box.writeSkill(name)))

  test('usage matches the conversations that DSH recorded', async () => {
    const { dsh, box } = world
    const first = await dsh.create()
    await first.prompt('/beta secret-words', [load('alpha'), load('alpha'), load('nothing')])
    await (await first.fork()).prompt('go', [load('gamma')])
    const changed = await dsh.create()
    await dsh.rpc('agentPresets/select', { agentId: changed.id, agentPreset: 'ptc' })
    await changed.prompt('go', [code("await tools.skill({ name: 'alpha' }); await tools.skill({ name: 'nothing' })")])
    await runHeadless(box, 'go', [load('beta')])
    const counts = async (...more) =>
      Object.fromEntries(
        (await box.helm('usage', ...more)).skills.map(({ name, model, user }) => [name, [model, user]]),
      )
    await expect.poll(counts).toEqual({ alpha: [3, 0], beta: [1, 1], gamma: [1, 0], idle: [0, 0] })
    expect((await counts('--mode', 'ptc')).alpha).toEqual([1, 0])
    await first.prompt('more', [load('alpha')])
    await expect.poll(async () => (await counts()).alpha).toEqual([4, 0])
    expect(await box.helm('usage')).toMatchObject({ unused: ['idle'], unread: 0 })
    const cache = path.join(box.dshHome, 'skillhelm/cache')
    expect(fs.readFileSync(path.join(cache, fs.readdirSync(cache)[0], 'usage'), 'latin1')).not.toContain('secret-words')

    const page = await world.tab()
    await page.openSkills()
    await page.openTab('Usage')
    await page.button('Set on demand').click()
    await page.notice('Set idle to on demand')
    await page.button('Undo').click()
    await page.notice('Undid')
    expect(await page.rows()).toEqual(['alpha', 'beta', 'gamma', 'idle'])
    await page.row('beta').click()
    await page.pane.getByText('1 by the model, 1 by /name').waitFor()

    write(path.join(box.dshHome, 'sessions/x/y/session.v9.jsonl'), '{"type":"session","version":9,"id":"y"}\n')
    expect(await box.helm('usage')).toMatchObject({ unused: [], unread: 1 })
  })

  test('the search tool comes and goes with on-demand skills, and works with an empty catalog and in PTC', async () => {
    const { dsh } = world
    const session = await dsh.create()
    const plain = await session.prompt('hi')
    expect([plain.tools.includes('skill_search'), plain.texts.some(isNote)]).toEqual([false, false])
    await dsh.api('set', { matching: {}, to: 'on-demand' })
    const emptied = await session.prompt('go', [search('beta'), load('beta')])
    expect([emptied.catalog, isNote(emptied.texts[emptied.texts.indexOf(emptied.catalogs[1]) + 1])]).toEqual([[], true])
    expect(emptied.results.map(({ text }) => text)).toEqual([
      expect.stringContaining('`beta`'),
      expect.stringContaining('Body of beta.'),
    ])

    const steps = [code("return [await tools.skill_search({ query: 'gamma' }), await tools.skill({ name: 'gamma' })]")]
    const fresh = await (await dsh.create({ mode: 'ptc' })).prompt('go', steps)
    expect([fresh.catalogs, fresh.texts.filter(isNote).length, fresh.results[0].text]).toEqual([
      [],
      1,
      expect.stringMatching(/`gamma`.*Body of gamma/s),
    ])
    await dsh.api('undo')
    expect((await session.prompt('hi')).tools).not.toContain('skill_search')
  })
})
