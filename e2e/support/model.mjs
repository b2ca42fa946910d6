// A scripted model on loopback, speaking the Messages protocol that DSH uses.

import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import { json } from 'node:stream/consumers'

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []))

/** One request, reduced to what tests ask about. Its lists span the whole conversation so far. */
function describe(request, body, at) {
  const blocks = body.messages.filter(({ role }) => role !== 'assistant').flatMap(({ content }) => blocksOf(content))
  const texts = blocks.filter(({ type }) => type === 'text').map(({ text }) => text)
  const catalogs = texts.filter((text) => text.includes('<available_skills>'))
  return {
    at,
    body,
    texts,
    catalogs,
    sessionId: request.headers['x-deepseek-harness-session-id'],
    tools: (body.tools ?? []).map(({ name }) => name),
    /** The names in the newest catalog. */
    catalog: [...(catalogs.at(-1) ?? '').matchAll(/^- `([^`]+)`/gm)].map((match) => match[1]),
    /** The skills that a `/name` brought in. */
    invoked: texts.flatMap((text) => text.match(/^<skill_content name="([^"]+)"/)?.[1] ?? []),
    results: blocks
      .filter(({ type }) => type === 'tool_result')
      .map((block) => ({
        isError: block.is_error === true,
        text: blocksOf(block.content)
          .map(({ text }) => text)
          .join('\n'),
      })),
  }
}

function reply(response, { text = 'done', tool, input = {} }) {
  const send = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`)
  const [block, delta] = tool
    ? [
        { type: 'tool_use', id: `call_${randomUUID()}`, name: tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  send('message_start', {
    message: { id: randomUUID(), role: 'assistant', content: [], usage: { input_tokens: 1, output_tokens: 0 } },
  })
  send('content_block_start', { index: 0, content_block: block })
  send('content_block_delta', { index: 0, delta })
  send('content_block_stop', { index: 0 })
  send('message_delta', { delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } })
  send('message_stop')
  response.end()
}

export async function serve(handle) {
  const server = http.createServer(handle)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  }
}

/** A step is `{ text }`, `{ tool, input }`, or a function that acts between two steps and returns one of those. */
export async function startModel() {
  const scripts = new Map()
  const [requests, errors] = [[], []]
  const server = await serve(async (incoming, response) => {
    if (!incoming.url.endsWith('/messages')) return void response.writeHead(404).end()
    try {
      const at = performance.now()
      const request = describe(incoming, await json(incoming), at)
      // A request without tools only asks for a title.
      if (request.tools.length === 0) return reply(response, {})
      requests.push(request)
      const step = (scripts.get(request.sessionId) ?? scripts.get('*'))?.shift()
      reply(response, (typeof step === 'function' ? await step(request) : step) ?? {})
    } catch (error) {
      errors.push(error)
      reply(response, {})
    }
  })
  /** `*` serves the conversations that have no script of their own: subagents, headless, the browser's. */
  return { ...server, requests, errors, script: (sessionId, steps) => scripts.set(sessionId, [...steps]) }
}

export const load = (name) => ({ tool: 'skill', input: { name } })
