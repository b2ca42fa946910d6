import { PACKAGE } from '../../protocol'
import type { Context } from '../dsh'
import { jobs, page, reload } from './api'

const RECONNECT_MS = 1000

const FEED = {
  id: `${PACKAGE}#skillhelmFeed/watch`,
  service: 'skillhelmFeed',
  namespace: 'skillhelmFeed',
  method: 'watch',
  mode: 'stream',
  invocation: { kind: 'direct' },
  parameters: [],
  cancellation: { parameter: 'signal' },
  result: { mode: 'src-json' },
}

async function follow(ctx: Context, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const push of ctx.remote.skillhelmFeed.watch(signal)) {
        if (push.type !== 'changed') jobs.get(push.job)?.(push.progress)
        else if (page.switchesSaving === 0) reload()
      }
    } catch {
      // The socket is down, or the plugin is being replaced.
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))
  }
}

export function followPushes(ctx: Context): void {
  ctx.inject(['remote', 'typert'], ({ remote }) => void remote.$mount({ package: PACKAGE, descriptors: [FEED] }))
  ctx.inject(['remote', 'remote.skillhelmFeed'], (connected) =>
    connected.effect(() => {
      const stop = new AbortController()
      follow(connected, stop.signal)
      return () => stop.abort()
    }),
  )
}
