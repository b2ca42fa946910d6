// Every method of the HTTP API, and every chat tool.

import fs from 'node:fs'
import path from 'node:path'
import { skillText, write } from '../support/home.mjs'
import { median, report, sampled } from './measure.mjs'

const ROUNDS = 3
const probe = { name: 'a-probe' }

/** Methods that change no skill file, so DSH is quiet meanwhile. */
async function readsAndSettings(call, { box, source }, round) {
  const context = { workspace: box.project() }
  const text = skillText('draft')
  for (const [method, request] of Object.entries({
    list: { limit: 50, perMode: true },
    overview: {},
    refresh: {},
    'project.open': { path: box.project() },
    show: probe,
    why: probe,
    search: { text: 'database migration review' },
    'budget.preview': { tokens: 1500, context: { mode: 'standard' } },
    'missing.list': {},
    'missing.clear': {},
    doctor: {},
    'draft.check': { text },
    'draft.reconcile': { base: text, mine: `${text}Mine.`, theirs: text },
    'file.list': probe,
    'file.read': { skill: probe, file: 'SKILL.md' },
    'version.list': probe,
    'trash.list': {},
    'agents.list': {},
    'migrate.preview': {},
    usage: {},
    review: { matching: {} },
    'source.review': { source },
    'store.search': { text: 'pdf' },
    'sync.status': { context },
    'settings.get': {},
    'settings.change': { checkForReleases: round % 2 === 1 },
    'mode-manager.handed-over': { changes: [] },
    log: {},
  }))
    await call(method, request)
  for (const [method, request] of Object.entries({
    set: { names: [probe.name], to: 'manual' },
    'off.replace': { names: [probe.name] },
    select: { scope: context, selection: { only: [probe.name] } },
    choose: { scope: context, context, names: [probe.name], chosen: false },
    'budget.set': { tokens: 1500 },
    label: { skills: { names: [probe.name] }, addTags: ['mine'] },
  }))
    await call('undo', { id: (await call(method, request)).operation })
}

/** One skill's life. DSH reads the library again after each step, and competes for the processor. */
async function fileChanges(call, { box, source }, round) {
  const [name, names] = [`made-${round}`, [`fetched-${round}`]]
  const skill = { name }
  const form = {
    name,
    description: 'New.',
    whenToUse: '',
    instructions: 'Do.',
    modelInvocable: true,
    userInvocable: true,
  }
  await call('create', { form })
  await call('version.save', { skill })
  await call('file.write', { skill, file: 'notes.md', text: 'Notes.', base: null })
  await call('file.delete', { skill, file: 'notes.md' })
  for (const method of ['version.show', 'version.restore', 'version.delete']) await call(method, { skill, number: 2 })
  await call('export', skill)
  await call('copy', skill)
  await call('audience', { skills: { names: [name] }, allAgents: true })
  await call('agents.mend', {})
  for (const method of ['trash.restore', 'trash.erase']) {
    await call('remove', { names: [name] })
    await call(method, { ids: [name] })
  }
  write(path.join(box.skills, `broken-${round}/SKILL.md`), skillText(`Broken ${round}`))
  await call('doctor.fix', {})
  await call('migrate.apply', {})

  box.writeSkill(names[0], { dir: source })
  const { id } = await call('source.open', { source })
  await call('source.list', { id })
  await call('source.read', { id, path: names[0] })
  await call('source.install', { id, picks: [{ path: names[0] }] })
  box.writeSkill(names[0], { dir: source, body: 'Newer.' })
  await call('outdated', {})
  const updates = await call('update.preview', { names })
  await call('update.apply', { id: updates.id, skills: { [updates.skills[0].id]: {} } })
  await call('pin', { skills: { names }, pinned: true })

  const context = { workspace: box.project(`team-${round}`) }
  const skills = { [names[0]]: { sourceType: 'local', source } }
  write(path.join(context.workspace, 'skills-lock.json'), JSON.stringify({ version: 1, skills }))
  await call('sync.adopt', { context })
  await call('sync', { context })
}

function routedMethods() {
  const generated = fs.readFileSync(new URL('../../plugin/api.generated.ts', import.meta.url), 'utf8')
  return generated.split('routedMethods')[1].match(/(?<=")[a-z.-]+(?=")/g)
}

const times = new Map()

async function timeRounds(steps, box, dsh) {
  const source = path.dirname(path.dirname(box.writeSkill('offered', { dir: path.join(box.root, 'source') })))
  async function call(method, request) {
    const start = performance.now()
    const response = await dsh.post(`skillhelm/${method}`, JSON.stringify(request))
    const body = await response.text()
    times.set(method, [...(times.get(method) ?? []), performance.now() - start])
    if (!response.ok) throw new Error(`${method}: ${body}`)
    return method === 'export' || JSON.parse(body)
  }
  const known = new Set(times.keys())
  for (let round = 0; round < ROUNDS; round++) await steps(call, { box, source }, round)
  for (const [method, samples] of times) if (!known.has(method)) report(`HTTP ${method}`, median(samples))
}

async function timeTools(dsh, inputs) {
  const session = await dsh.create()
  dsh.answer = () => 'allowed-once'
  for (const [tool, input] of Object.entries(inputs)) {
    const step = async (index) => {
      const { requests, results } = await session.prompt('go', [{ tool, input: input(index) }])
      if (results[0].isError) throw new Error(`${tool}: ${results[0].text}`)
      return requests[1].at - requests[0].at
    }
    report(`chat ${tool}`, await sampled(ROUNDS, step))
  }
}

/** Leaves a budget of 1,500 set. */
export async function quietCalls(box, dsh) {
  times.clear()
  await timeRounds(readsAndSettings, box, dsh)
  await dsh.api('budget.set', { tokens: 1500 })
  await timeTools(dsh, {
    skill_search: () => ({ query: 'database migration review' }),
    skills_manager_list: () => ({}),
    skills_manager_set_enabled: (index) => ({ ...probe, enabled: index % 2 === 1, scope: 'session' }),
  })
}

export async function changingCalls(box, dsh) {
  const imported = (index) => path.dirname(box.writeSkill(`by-chat-${index}`, { dir: path.join(box.root, 'chat') }))
  await timeTools(dsh, {
    skills_manager_add: (index) => ({ name: `written-${index}`, description: 'New.', content: 'Do.' }),
    skills_manager_remove: (index) => ({ name: `written-${index}` }),
    skills_manager_import: (index) => ({ source: imported(index), names: [`by-chat-${index}`] }),
  })
  await timeRounds(fileChanges, box, dsh)
  const untimed = routedMethods().filter((method) => !times.has(method))
  if (untimed.length > 0) throw new Error(`The benchmark does not time ${untimed.join(', ')}.`)
}
