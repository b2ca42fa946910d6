// Drives the real DSH, as its own web page does, against the scripted model.

import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import WebSocket from 'ws'
import { write } from './home.mjs'
import { startModel } from './model.mjs'

export async function until(check, what, timeout = 120_000) {
  for (const deadline = Date.now() + timeout; ; await sleep(5)) {
    const value = await check()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`)
  }
}

/** Arguments that load plugin files and more patch rows without touching the profile. */
function patchArguments(box, { plugins = [], patch = [] }) {
  const insert = plugins.map((name, index) => ({ id: `local-${index}`, name }))
  const rows = [...(insert.length > 0 ? [{ insert }] : []), ...patch]
  return rows.length > 0
    ? ['--patch', write(path.join(box.root, `patch-${randomUUID()}.yml`), JSON.stringify(rows))]
    : []
}

export async function runHeadless(box, task, steps = []) {
  const model = await startModel()
  model.script('*', steps)
  const dsh = box.spawnDsh(['--profile', 'headless', task], { DEEPSEEK_BASE_URL: model.url })
  const code = await dsh.exit
  await model.stop()
  return { code, output: dsh.output, requests: model.requests }
}

async function connect(origin, cookie) {
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/remote.mux`, { headers: { cookie } })
  await once(socket, 'open')
  const streams = new Map()
  socket.on('error', () => {})
  socket.on('message', (data) => {
    const { streamId, type, value, error } = JSON.parse(data)
    if (type === 'item') streams.get(streamId)?.onItem(value)
    else if (type === 'error') Object.assign(streams.get(streamId) ?? {}, { error: new Error(JSON.stringify(error)) })
  })
  return {
    open(endpoint, args, onItem) {
      const streamId = randomUUID()
      streams.set(streamId, { onItem })
      socket.send(JSON.stringify({ type: 'open', streamId, endpoint, payload: { args } }))
      return streams.get(streamId)
    },
    close: () => socket.close(),
  }
}

/** The end of the turn that a prompt started. Others can end first: a finished subagent wakes its parent. */
function endOfTurn(events, requestId) {
  const queued = events.find(
    ({ type, data }) => type === 'agent/inbox/spliced' && JSON.stringify(data).includes(requestId),
  )
  const start = queued && events.find(({ type, seq }) => type === 'turn/start' && seq > queued.seq)
  return start && events.find(({ type, data }) => type === 'turn/end' && data.turn === start.data.turn)
}

/** Boots `dsh web` in a home and signs in. */
export async function startDsh(box, options = {}) {
  const model = await startModel()
  let process, cookie, streams
  const waitFor = (check, what) =>
    until(() => {
      if (process.isDone) throw new Error(`dsh exited while waiting for ${what}\n${process.output}`)
      return check()
    }, what)

  async function boot() {
    const browserReady = [
      { id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } },
      { id: 'workspace-controller', config: { documentsDirectory: box.project() } },
    ]
    const patch = patchArguments(box, { ...options, patch: [...browserReady, ...(options.patch ?? [])] })
    process = box.spawnDsh(['--profile', 'web', ...patch, '--no-open', '--port', '0'], {
      DEEPSEEK_BASE_URL: model.url,
      ...options.env,
    })
    const [, link] = await waitFor(() => process.output.match(/(http:\/\/\S+token=\S+)\s/), 'the sign-in link')
    cookie = (await fetch(link, { redirect: 'manual' })).headers
      .getSetCookie()
      .map((line) => line.split(';')[0])
      .join('; ')
    Object.assign(dsh, { link, cookie, origin: new URL(link).origin })
    streams = await connect(dsh.origin, cookie)
    let clientId
    streams.open('$events', {}, async (frame) => {
      if (frame.type === 'ready') clientId = frame.clientId
      dsh.events.push(frame)
      if (frame.type !== 'waterfall') return
      const value = await dsh.answer(frame)
      await dsh.rpc('$events/result', {
        clientId,
        eventId: frame.eventId,
        outcome: value === undefined ? { kind: 'next' } : { kind: 'result', value },
      })
    })
    await waitFor(() => clientId, 'the event stream')
  }

  async function shutDown() {
    streams?.close()
    await process.stop()
  }

  const dsh = {
    model,
    project: box.project(),
    /** What DSH pushed to this client, such as approvals. */
    events: [],
    /** Answers approvals and questions. */
    answer: ({ event }) => (event === 'approval/request' ? 'rejected' : undefined),
    output: () => process.output,
    /** Of the engine that this DSH started. */
    enginePid() {
      const rows = execFileSync('ps', ['-A', '-o', 'pid=,pgid=,args='])
        .toString()
        .split('\n')
        .map((row) => row.trim().split(/\s+/))
      return Number(rows.find((row) => row[1] === String(process.pid) && row.at(-1) === 'engine')?.[0]) || undefined
    },
    post: (route, body, headers) =>
      fetch(`${dsh.origin}/api/${route}`, {
        method: 'POST',
        body,
        headers: { cookie, 'content-type': 'application/json', ...headers },
      }),
    /** Calls Skillhelm's HTTP API, which must succeed. */
    async api(method, request = {}) {
      const response = await dsh.post(`skillhelm/${method}`, JSON.stringify(request))
      if (!response.ok) throw new Error(`${method}: ${response.status} ${await response.text()}`)
      return response.json()
    },
    async rpc(method, args = {}) {
      const { result } = await (
        await dsh.post(
          method,
          JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload: { args } }),
        )
      ).json()
      if (!result.ok) throw new Error(`${method}: ${result.error.message}`)
      return result.value
    },
    /** The names in a conversation's `/` menu. This does not wake a stored one. */
    menu: async (sessionId) =>
      (await dsh.rpc('skills/list', { request: { sessionId } })).skills.map(({ name }) => name),
    /** Resolves once a change made by `work`, in another process, has been pushed to open pages. */
    async pushed(work) {
      const before = dsh.events.length
      await work()
      await waitFor(() => dsh.events.slice(before).some(({ event }) => event === 'plugin-manager/changed'), 'the push')
    },
    async create({ mode, cwd = box.project() } = {}) {
      return dsh.open((await dsh.rpc('session/create', { request: { cwd, agentPreset: mode } })).sessionId)
    },
    /** Follows a conversation as the browser does, which resumes a stored one. */
    async open(id) {
      const events = []
      let isOpen = false
      const stream = streams.open(
        'session/follow',
        { request: { address: { kind: 'session', sessionId: id } } },
        (item) => {
          isOpen = true
          if (item.type === 'event') events.push(item.event)
        },
      )
      const waitOnStream = (check, what) => waitFor(() => (stream.error ? Promise.reject(stream.error) : check()), what)
      await waitOnStream(() => isOpen, `session ${id}`)
      return {
        id,
        menu: () => dsh.menu(id),
        fork: async () => dsh.open((await dsh.rpc('session/fork', { request: { sessionId: id } })).sessionId),
        /** Sends `text`, plays `steps` as the model, and returns when the turn has ended well. */
        async prompt(text, steps = []) {
          const [firstEvent, firstRequest, requestId] = [events.length, model.requests.length, randomUUID()]
          model.script(id, steps)
          await dsh.rpc('session/prompt', {
            request: { requestId, sessionId: id, mode: 'queue', content: [{ type: 'text', text }] },
          })
          const end = await waitOnStream(() => endOfTurn(events.slice(firstEvent), requestId), 'the end of the turn')
          if (model.errors.length > 0) throw model.errors.shift()
          if (end.data.reason.kind !== 'completed')
            throw new Error(`the turn failed: ${JSON.stringify(end.data.reason)}`)
          const requests = model.requests.slice(firstRequest).filter(({ sessionId }) => sessionId === id)
          return { ...requests[0], requests, results: requests.at(-1).results.slice(requests[0].results.length) }
        },
      }
    },
    /** `between` runs while DSH is down. Conversations must be opened again. */
    async restart(between) {
      await shutDown()
      await between?.()
      await boot()
    },
    async stop() {
      await shutDown()
      await model.stop()
    },
  }
  await boot().catch((error) => dsh.stop().then(() => Promise.reject(error)))
  return dsh
}
