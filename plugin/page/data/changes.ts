// Making a change: every one ends in a notice, with Undo where there is something to undo.

import { create } from 'zustand'
import type { ModeManagerChange, Outcome, SetStates, Text } from '../../api.generated'
import { failureOf, Refusal } from '../../protocol'
import { type Answer, call, type Method, page, type Request, reload } from './api'

export interface Notice {
  id: number
  message: Text
  details: Text[]
  isError: boolean
  undo?: () => Promise<unknown>
  /** Undoing it redoes. */
  isOfUndo?: boolean
}

export const useNotice = create<{ notice: Notice | null }>(() => ({ notice: null }))

let nextId = 0

export function notify(message: Text, rest: Partial<Notice> = {}): void {
  useNotice.setState({ notice: { id: nextId++, message, details: [], isError: false, ...rest } })
}

export function notifyFailure(error: unknown): void {
  const { message, hint } = failureOf(error)
  notify(message, { isError: true, details: hint ? [hint] : [] })
}

interface Undoing extends Pick<Notice, 'isOfUndo'> {
  undoElsewhere?: () => Promise<void>
}

function announce({ summary, notes, operation }: Outcome, { undoElsewhere, isOfUndo }: Undoing): void {
  const undo = async (): Promise<void> => {
    await undoElsewhere?.()
    if (operation === null) notify({ en: `Undid: ${summary.en}`, zh: `已撤销：${summary.zh}` })
    else await change('undo', { id: operation })
  }
  notify(summary, { details: notes, isOfUndo, undo: operation === null && !undoElsewhere ? undefined : undo })
}

export type Change = { [M in Method]: Answer<M> extends Outcome ? M : never }[Method]

/** Throws what the engine refuses, for a form that shows the error itself. */
export async function commit<M extends Change>(method: M, request: Request<M>): Promise<Answer<M>> {
  const answer = await call(method, request)
  announce(answer as Outcome, { isOfUndo: method === 'undo' })
  await reload(true)
  return answer
}

/** Shows a refusal as a notice, and then gives `undefined`. */
export function change<M extends Change>(method: M, request: Request<M>): Promise<Answer<M> | undefined> {
  return commit(method, request).catch((error) => void notifyFailure(error))
}

export async function saveInModeManager(changes: ModeManagerChange[]): Promise<void> {
  const body = JSON.stringify({ action: 'setSkillModes', changes })
  const response = await fetch('api/dsh-modes', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  })
  const { ok, error = response.status } = await response.json().catch(() => ({}))
  if (!ok)
    throw Refusal.of(502, 'mode-manager', `Mode Manager did not save this: ${error}`, `模式管理器未能保存：${error}`)
}

/** Sets states, and hands Mode Manager the part that the engine says is its to keep. */
export async function setStates(request: SetStates): Promise<void> {
  page.switchesSaving++
  try {
    const switched = await call('set', request)
    const theirs = switched.forModeManager
    if (theirs.length > 0) await saveInModeManager(theirs)
    const undoTheirs = (): Promise<void> =>
      saveInModeManager(theirs.map((entry) => ({ ...entry, enabled: !entry.enabled })))
    announce(switched, { undoElsewhere: theirs.length > 0 ? undoTheirs : undefined })
  } catch (error) {
    notifyFailure(error)
  }
  page.switchesSaving--
  await reload()
}
