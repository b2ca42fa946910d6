// The engine's table for each context, kept in memory so that a model step seldom waits for one.

import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context, Failure, Session, Table } from '../api.generated'
import { failureOf, Refusal } from '../protocol'
import type { Engine } from './engine'

/** The longest that a step waits for an engine that is restarting or stuck. */
const PATIENCE_MS = 3000
/** A first table may have a large library to scan and count. */
const FIRST_TABLE_PATIENCE_MS = 15_000
const RETRY_MS = 100
const REMEMBERED = 500

export interface Asker {
  context: Context
  session?: Session
}

/** Without a table, skills are all as DSH has them, or all off. */
export type Ruling = Table | 'open' | 'closed'

interface Entry {
  table?: Table
  /** The generation that `table` was asked for in. */
  generation?: number
  /** What `ruling` was asked for. Any other value means that it must be asked again. */
  asked?: string
  ruling?: Promise<Ruling>
}

/** The engine leaves this file while any setting closes any skill. */
function isAnythingRestricted(): boolean {
  const home = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
  return existsSync(join(resolve(home.replace(/^~(?=$|[\\/])/, homedir)), 'skillhelm', 'restricted'))
}

export class Tables {
  /** Why some context is closed, until a table next arrives. */
  closedBecause: Failure | null = null
  private readonly entries = new Map<string, Entry>()
  private generation = 0
  private readonly engine: Engine
  private readonly ready: () => Promise<unknown>

  constructor(engine: Engine, ready: () => Promise<unknown>) {
    this.engine = engine
    this.ready = ready
  }

  /** The old tables stand until the engine has answered with new ones. */
  expire(): void {
    this.generation++
    this.closedBecause = null
  }

  get(asker: Asker): Promise<Ruling> {
    const { mode, workspace, session } = asker.context
    const key = JSON.stringify([mode, workspace, session])
    const entry = this.entries.get(key) ?? {}
    this.entries.delete(key)
    this.entries.set(key, entry)
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= REMEMBERED) break
      this.entries.delete(oldest)
    }
    const asked = JSON.stringify([this.generation, asker.context.folder, asker.session?.hasStarted])
    if (entry.asked !== asked || !entry.ruling) {
      entry.asked = asked
      entry.ruling = this.ask(asker, entry)
    }
    return entry.ruling
  }

  private async ask(asker: Asker, entry: Entry): Promise<Ruling> {
    const [{ asked }, { generation }] = [entry, this]
    const timer = new AbortController()
    const patience = entry.table ? PATIENCE_MS : FIRST_TABLE_PATIENCE_MS
    const tooSlow = sleep(patience, undefined, { signal: timer.signal }).then(() => {
      throw Refusal.of(503, 'engine-slow', 'The Skillhelm engine is not answering.', 'Skillhelm 引擎没有响应。')
    })
    // An answer that comes late still replaces whatever stood in for it.
    const answer = this.fetch(asker, entry).then((table) => {
      if (entry.asked === asked) Object.assign(entry, { table, generation, ruling: Promise.resolve(table) })
      return table
    })
    try {
      return await Promise.race([answer, tooSlow])
    } catch (error) {
      // A passing fault, such as a locked state file, must not decide for good.
      const askAgain = (): void => {
        if (entry.asked === asked) entry.asked = undefined
      }
      setTimeout(askAgain, PATIENCE_MS).unref()
      if (entry.table) return entry.table
      if (!isAnythingRestricted()) return 'open'
      this.closedBecause = failureOf(error)
      return 'closed'
    } finally {
      timer.abort()
    }
  }

  private async fetch({ context, session }: Asker, entry: Entry): Promise<Table> {
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(RETRY_MS)) {
      try {
        await this.ready()
        // Only a child's table depends on its introduction, so no other step waits for that write.
        if (session?.parent) await this.engine.call('host.session', session)
        const table = await this.engine.call('host.table', { context, hasStarted: session?.hasStarted ?? false })
        if (session && !session.parent) this.engine.call('host.session', session).catch(() => {})
        return table
      } catch (error) {
        const isOutdated = entry.generation !== this.generation
        const isWorthWaiting = failureOf(error).code === 'engine-down' && isOutdated && isAnythingRestricted()
        if (!isWorthWaiting || Date.now() > deadline) throw error
      }
    }
  }
}
