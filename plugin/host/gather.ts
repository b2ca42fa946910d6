import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from './dsh'

/** Long enough to gather a burst of changes into one. */
const GATHER_MS = 100

/** Runs `work` a moment after it is asked for: once for many requests, never twice at a time, and not after unloading. */
export function gather(
  ctx: Pick<Context, 'effect'>,
  work: () => unknown,
  onError: (error: unknown) => void,
): () => void {
  let [isDue, isRunning, isLoaded] = [false, false, true]
  ctx.effect(() => () => {
    isLoaded = false
  })
  async function run(): Promise<void> {
    isRunning = true
    while (isDue) {
      await sleep(GATHER_MS, undefined, { ref: false })
      isDue = false
      if (isLoaded) await Promise.resolve().then(work).catch(onError)
    }
    isRunning = false
  }
  return () => {
    isDue = true
    if (!isRunning) run()
  }
}
