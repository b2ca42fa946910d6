// Pushes to open pages. They ride DSH's own socket: one more connection for each tab would starve the browser.

import { EventEmitter, on } from 'node:events'
import type { Push } from '../protocol'
import type { Context } from './dsh'

export class Feed {
  private readonly events = new EventEmitter().setMaxListeners(0)

  push(message: Push): void {
    this.events.emit('push', message)
  }

  async mount(ctx: Context): Promise<void> {
    const { Remote, TypertRemoteService } = await import('@deepseek-ai/dsh-typert-protocol')
    const { events } = this
    const unloaded = new AbortController()
    class SkillhelmFeed extends TypertRemoteService {
      constructor(context: unknown) {
        super(context, 'skillhelmFeed')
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
