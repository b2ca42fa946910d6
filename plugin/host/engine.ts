// The engine's process, which is started again whenever it ends, and JSON-RPC to it.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import type { Actor, Change, Failure, Methods, Progress } from '../api.generated'
import { failureOf, Refusal } from '../protocol'
import { findExecutable } from './executable'

const FIRST_DELAY_MS = 100
const LONGEST_DELAY_MS = 30_000
/** A process that lived this long was healthy, so its successor starts without delay. */
const HEALTHY_MS = 10_000

export interface CallOptions {
  actor?: Actor
  dryRun?: boolean
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
}

interface Waiting extends Pick<CallOptions, 'onProgress'> {
  resolve(answer: unknown): void
  reject(error: Refusal): void
}

type Incoming =
  | { method: 'changed'; params: Change }
  | { method: 'progress'; params: { id: number; progress: Progress } }
  | { method?: undefined; id: number; result?: unknown; error?: { message: string; data?: Failure } }

interface Listeners {
  started(): void
  changed(change: Change): void
  warn(message: string): void
}

export class Engine {
  private child?: ChildProcessWithoutNullStreams
  private readonly waiting = new Map<number, Waiting>()
  private listeners?: Listeners
  private nextId = 1
  private delay = FIRST_DELAY_MS
  private restart?: NodeJS.Timeout
  private lastFault = Refusal.of(503, 'engine-down', 'The engine has not started.', '引擎尚未启动。')

  /** Returns the function that stops it. */
  start(listeners: Listeners): () => void {
    this.listeners = listeners
    this.launch()
    return () => {
      this.listeners = undefined
      clearTimeout(this.restart)
      // Closing its input lets an operation in flight end.
      this.child?.stdin.end()
    }
  }

  private launch(): void {
    const startedAt = Date.now()
    let child: ChildProcessWithoutNullStreams
    try {
      // On Linux each thread's own heap would keep its peak for good, which is a fifth more memory when idle.
      const env = { MALLOC_ARENA_MAX: '2', ...process.env }
      child = spawn(findExecutable(), ['engine'], { env, windowsHide: true })
    } catch (error) {
      this.ended(new Refusal({ ...failureOf(error), status: 503 }), startedAt)
      return
    }
    this.child = child
    let said = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-500)
    })
    child.stdin.on('error', () => {})
    child.on('error', (error) => {
      said = error.message
    })
    child.on('close', (code, signal) => {
      const cause = `${signal ?? code} ${said}`.trim()
      const en = `The Skillhelm engine stopped (${cause}). It is being started again.`
      this.ended(Refusal.of(503, 'engine-down', en, `Skillhelm 引擎已停止（${cause}），正在重新启动。`), startedAt)
    })
    createInterface({ input: child.stdout }).on('line', (line) => this.receive(line))
    this.listeners?.started()
  }

  private ended(fault: Refusal, startedAt: number): void {
    this.child = undefined
    if (fault.message !== this.lastFault.message) this.listeners?.warn(fault.message)
    this.lastFault = fault
    for (const waiting of this.waiting.values()) waiting.reject(fault)
    this.waiting.clear()
    if (!this.listeners) return
    if (Date.now() - startedAt > HEALTHY_MS) this.delay = FIRST_DELAY_MS
    this.restart = setTimeout(() => this.launch(), this.delay).unref()
    this.delay = Math.min(this.delay * 2, LONGEST_DELAY_MS)
  }

  private receive(line: string): void {
    try {
      const message: Incoming = JSON.parse(line)
      if (message.method === 'changed') this.listeners?.changed(message.params)
      else if (message.method === 'progress') this.waiting.get(message.params.id)?.onProgress?.(message.params.progress)
      else {
        const { id, result, error } = message
        if (error) this.waiting.get(id)?.reject(new Refusal(error.data ?? failureOf(error.message)))
        else this.waiting.get(id)?.resolve(result)
        this.waiting.delete(id)
      }
    } catch (error) {
      this.listeners?.warn(failureOf(error).message.en)
    }
  }

  call<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]['request'],
    { actor, dryRun, signal, onProgress }: CallOptions = {},
  ): Promise<Methods[Method]['answer']> {
    const { child } = this
    if (!child) return Promise.reject(this.lastFault)
    const id = this.nextId++
    const send = (message: object): boolean => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
    const cancel = (): boolean => send({ method: 'cancel', params: id })
    signal?.addEventListener('abort', cancel)
    return new Promise<Methods[Method]['answer']>((resolve, reject) => {
      this.waiting.set(id, { resolve: resolve as Waiting['resolve'], reject, onProgress })
      send({ id, method, params, actor, dryRun })
    }).finally(() => signal?.removeEventListener('abort', cancel))
  }
}
