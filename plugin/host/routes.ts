// The HTTP API. Routes registered on `connection` are behind DSH's own sign-in and origin checks.

import { createWriteStream } from 'node:fs'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { type Methods, routedMethods } from '../api.generated'
import { API_PATH, failureOf, type Health, JOB_HEADER, PAGE_HEADER, Refusal } from '../protocol'
import type { Context } from './dsh'
import type { CallOptions, Engine } from './engine'
import type { Feed } from './feed'
import { releaseRoutes } from './upgrade'

const MEGABYTE = 2 ** 20
const JSON_LIMIT = 8 * MEGABYTE
const UPLOAD_LIMIT = 1024 * MEGABYTE

export type Handler = (request: Request, options: CallOptions) => Promise<unknown>

interface RouteParts {
  engine: Engine
  feed: Feed
  ready(): Promise<unknown>
  health(): Promise<Health>
  onPage(language: string): void
  onFolder(folder: string): void
}

async function* limited(request: Request, limit: number): AsyncGenerator<Uint8Array> {
  const megabytes = limit / MEGABYTE
  let bytes = 0
  for await (const chunk of request.body ?? []) {
    bytes += chunk.length
    if (bytes > limit)
      throw Refusal.of(
        413,
        'body-too-large',
        `The request is over the limit of ${megabytes} MB.`,
        `请求超过了 ${megabytes} MB 的上限。`,
      )
    yield chunk
  }
}

/** The engine checks the shape. */
async function readJson<Body>(request: Request): Promise<Body> {
  const body = await text(limited(request, JSON_LIMIT))
  try {
    return JSON.parse(body || '{}')
  } catch (error) {
    throw Refusal.of(400, 'invalid-json', `The body is not JSON: ${error}`, `请求体不是有效的 JSON：${error}`)
  }
}

function fileRoutes(engine: Engine): Record<string, Handler> {
  return {
    async export(request, options) {
      const { name, file } = await engine.call('host.export', await readJson(request), options)
      const zip = await readFile(file).finally(() => rm(file, { force: true }))
      const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(name)}`
      return new Response(zip, { headers: { 'content-type': 'application/zip', 'content-disposition': disposition } })
    },
    async upload(request, options) {
      const folder = await mkdtemp(join(tmpdir(), 'skillhelm-'))
      try {
        const source = join(folder, 'upload.zip')
        await pipeline(limited(request, UPLOAD_LIMIT), createWriteStream(source))
        return await engine.call('host.upload', { source }, options)
      } finally {
        await rm(folder, { recursive: true, force: true })
      }
    },
  }
}

export function registerRoutes(ctx: Context, { engine, feed, ready, health, onPage, onFolder }: RouteParts): void {
  const forward =
    (method: keyof Methods): Handler =>
    async (request, options) => {
      const body = await readJson<Methods[typeof method]['request']>(request)
      const answer = await engine.call(method, body, options)
      if (method === 'project.open') onFolder(String(answer))
      return answer
    }
  const handlers: Record<string, Handler> = {
    ...Object.fromEntries(routedMethods.map((method) => [method, forward(method)])),
    ...fileRoutes(engine),
    ...releaseRoutes(ctx, engine, readJson),
    health,
  }

  async function respond(handler: Handler, request: Request): Promise<Response> {
    const [language, job] = [request.headers.get(PAGE_HEADER), request.headers.get(JOB_HEADER)]
    if (language) onPage(language)
    try {
      await ready()
      const answer = await handler(request, {
        actor: language ? 'page' : 'http',
        dryRun: new URL(request.url).searchParams.has('dry-run'),
        signal: request.signal,
        onProgress: job ? (progress) => feed.push({ type: 'progress', job, progress }) : undefined,
      })
      return answer instanceof Response ? answer : Response.json(answer ?? null)
    } catch (error) {
      const failure = failureOf(error)
      return Response.json({ error: failure }, { status: failure.status })
    }
  }

  ctx.inject(['connection'], ({ connection }) => {
    for (const [name, handler] of Object.entries(handlers)) {
      connection.fetch.register({
        path: `/${API_PATH}${name}`,
        methods: ['POST'],
        requestBody: name === 'upload' ? 'streaming' : 'buffered',
        fetch: (request) => respond(handler, request),
      })
    }
  })
}
