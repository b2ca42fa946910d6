import { PACKAGE } from '../../protocol'
import type { Context } from '../dsh'
import { jobs, page, reload } from './api'

const RECONNECT_MS = 1000

/** DSH generates such descriptions for its own services. */
const stream = (method: string, signature: object): object => ({
  id: `${PACKAGE}#skillhelmFeed/${method}`,
  service: 'skillhelmFeed',
  namespace: 'skillhelmFeed',
  method,
  mode: 'stream',
  invocation: { kind: 'direct' },
  result: { mode: 'src-json' },
  ...signature,
})

/** The engine checks the request. */
const UNCHECKED = { mode: 'strict', typeSymbol: 'List', create: () => ({ parse: (value: unknown) => value }) }

const descriptors = [
  stream('watch', { parameters: [], cancellation: { parameter: 'signal' } }),
  stream('list', { parameters: [{ name: 'request', wire: 'request', source: 'json', codec: UNCHECKED }] }),
]

async function follow(ctx: Context, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const push of ctx.remote.skillhelmFeed.watch(signal)) {
        page.socket = ctx.remote.skillhelmFeed
        if (push.type !== 'changed') jobs.get(push.job)?.(push.progress)
        else if (page.switchesSaving === 0) reload()
      }
    } catch {
      // The socket is down, or the plugin is being replaced.
    }
    page.socket = undefined
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))
  }
}

export function followPushes(ctx: Context): void {
  ctx.inject(['remote', 'typert'], ({ remote }) => void remote.$mount({ package: PACKAGE, descriptors }))
  ctx.inject(['remote', 'remote.skillhelmFeed'], (connected) =>
    connected.effect(() => {
      const stop = new AbortController()
      follow(connected, stop.signal)
      return () => stop.abort()
    }),
  )
}
