// Inside the real DSH: conversations with and without the plugin, then the page, HTTP, chat and idling.

import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { startDsh } from '../support/dsh.mjs'
import { createHome } from '../support/home.mjs'
import { load } from '../support/model.mjs'
import { startSources } from '../support/sources.mjs'
import { changingCalls, quietCalls } from './api.mjs'
import { report, sampled, timed, timeProgram } from './measure.mjs'
import { changingActions, inBrowser, quietActions } from './page.mjs'

async function inDsh({ folder }, installed, work) {
  const box = createHome({ installed })
  fs.cpSync(folder, box.skills, { recursive: true })
  box.writeSkill('a-probe')
  const sources = await startSources(box, [{ name: 'pdf', skillId: 'pdf', source: 'acme/skills', installs: 1 }])
  const dsh = await startDsh(box)
  try {
    await sleep(3000)
    return await work(box, dsh)
  } finally {
    await dsh.stop()
    await sources.stop()
    box.remove()
  }
}

/** From the first call to DSH until the model has the request. */
async function untilRequest(prompt) {
  const start = performance.now()
  return (await prompt()).at - start
}

async function conversations(box, dsh, switchProbe) {
  const fresh = (cwd) => untilRequest(async () => (await dsh.create({ cwd })).prompt('hi'))
  const times = {
    'first conversation after installing': await fresh(),
    'new conversation in a new folder': await sampled(5, (index) => fresh(box.project(`folder-${index}`))),
    'new conversation': await sampled(7, () => fresh()),
  }
  const session = await dsh.create()
  const { catalogs } = await session.prompt('hi')
  times['turn with no change'] = await sampled(9, () => untilRequest(() => session.prompt('hi')))
  const tokens = await box.countTokens(catalogs[0])
  times['new conversation after a switch'] = await sampled(2, (index) => switchProbe(index === 0).then(() => fresh()))
  // Each switch adds a catalog to the conversation, and several as large as this would not fit the model's context.
  if (tokens > 100_000) return { times, tokens }
  times['turn after a switch'] = await sampled(5, async (index) => {
    await switchProbe(index % 2 === 0)
    const start = performance.now()
    const { at, catalog } = await session.prompt('hi')
    if (catalog.includes('a-probe') === (index % 2 === 0)) throw new Error('the switch did not reach the model')
    return at - start
  })
  return { times, tokens }
}

async function idle(dsh) {
  const read = (column) => execFileSync('ps', ['-o', `${column}=`, '-p', String(dsh.enginePid())]).toString()
  const ticks = () =>
    fs
      .readFileSync(`/proc/${dsh.enginePid()}/stat`, 'utf8')
      .split(' ')
      .slice(13, 15)
      .reduce((sum, part) => sum + Number(part), 0)
  await sleep(5000)
  if (process.platform === 'linux') {
    const before = ticks()
    await sleep(10_000)
    report('engine idle for 10 s, CPU', (ticks() - before) / 10, {}, '%')
  }
  report('engine idle, resident memory', Number(read('rss')) / 1024, {}, 'MB')
}

/** Ten logs for each skill, up to 10,000: copies of one that DSH wrote, of ten turns that each load a skill. */
async function usage(box, dsh, size) {
  const session = await dsh.create()
  for (let turn = 0; turn < 10; turn++) await session.prompt('go', [load('a-probe')])
  const sessions = path.join(box.dshHome, 'sessions')
  const log = path.join(
    sessions,
    fs.readdirSync(sessions, { recursive: true }).find((name) => name.endsWith(session.id)),
  )
  await sleep(1000)
  const count = Math.min(size * 10, 10_000)
  for (let copy = 0; copy < count; copy++) fs.cpSync(log, `${log}-${copy}`, { recursive: true })
  const time = () => timeProgram(box, process.env.SKILLHELM, ['usage'])
  report(`usage of ${count} logs, first`, time())
  report(`usage of ${count} logs, again`, await sampled(5, time))
  // DSH has closed the idle connection meanwhile, which this process has yet to notice.
  await sleep(200)
  report(`usage of ${count} logs, again over HTTP`, await sampled(5, () => timed(() => dsh.api('usage'))))
}

export async function host(library) {
  // Without a manager, the only way to switch a skill is to edit its file.
  const plain = await inDsh(library, false, (box, dsh) =>
    conversations(box, dsh, async (isOff) => {
      box.writeSkill('a-probe', { 'disable-model-invocation': isOff })
      await sleep(1000)
    }),
  )
  await inDsh(library, true, (box, dsh) => usage(box, dsh, library.size))
  await inDsh(library, true, async (box, dsh) => {
    const ours = await conversations(box, dsh, (isOff) =>
      dsh.api('set', { names: ['a-probe'], to: isOff ? 'off' : 'inherit' }),
    )
    for (const [what, time] of Object.entries(ours.times)) report(what, time, { 'plain DSH': plain.times[what] })
    await inBrowser(dsh, quietActions)
    await quietCalls(box, dsh)
    const [budgeted] = (await (await dsh.create()).prompt('hi')).catalogs
    await idle(dsh)
    report('catalog under a budget of 1,500', await box.countTokens(budgeted), { 'plain DSH': plain.tokens }, 'tokens')
    await inBrowser(dsh, (tab) => changingActions(tab, box))
    await changingCalls(box, dsh)
  })
}
