// What reaches open pages over DSH's own socket: pushes, since one more connection for each tab would starve the
// browser, and the list, since a keystroke's answer comes a few milliseconds sooner than over HTTP.

import { EventEmitter, on } from 'node:events'
import type { List, Listing } from '../api.generated'
import type { Push } from '../protocol'
import type { Context } from './dsh'

export class Feed {
  private readonly events = new EventEmitter().setMaxListeners(0)

  push(message: Push): void {
    this.events.emit('push', message)
  }

  async mount(ctx: Context, readList: (request: List) => Promise<Listing>): Promise<void> {
    const { Remote, TypertRemoteService } = await import('@deepseek-ai/dsh-typert-protocol')
    const { events } = this
    const unloaded = new AbortController()
    class SkillhelmFeed extends TypertRemoteService {
      constructor(context: unknown) {
        super(context, 'skillhelmFeed')
      }

      /** A stream of one, because DSH sends any other call over HTTP. */
      @Remote({ mode: 'stream' })
      async *list(request: List): AsyncGenerator<Listing> {
        yield await readList(request)
      }

      @Remote({ mode: 'stream' })
      async *watch(signal: AbortSignal): AsyncGenerator<Push> {
        try {
          const pushes = on(events, 'push', { signal: AbortSignal.any([signal, unloaded.signal]) })
          // A page that has just connected may have missed something.
          yield { type: 'changed' }
          for await (const [message] of pushes) yield message
        } catch {
          // Aborting is how a stream ends.
        }
      }
    }
    ctx.effect(() => () => unloaded.abort())
    ctx.plugin(SkillhelmFeed)
  }
}
