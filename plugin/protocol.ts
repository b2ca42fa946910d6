// What the adapter and the page agree on, beside the engine's own methods.

import type { Failure, Methods, Opened, Progress, ReleaseStatus, routedMethods } from './api.generated'

export const PACKAGE = 'dsh-skillhelm'

/** Relative, since DSH may be served under a prefix. */
export const API_PATH = 'api/skillhelm/'

/** Marks a request as the page's. Its value is the page's language. */
export const PAGE_HEADER = 'x-skillhelm-page'
/** Names a request, so that its progress can be pushed to whoever made it. */
export const JOB_HEADER = 'x-skillhelm-job'

export interface Health {
  /** Set when switches may not reach the model at all. */
  gateFault: Failure | null
  /** Set while some conversation has no skills because the engine could not answer for it. */
  closedBecause: Failure | null
}

type Nothing = Record<string, never>

export interface Routes extends Pick<Methods, (typeof routedMethods)[number]> {
  health: { request: Nothing; answer: Health }
  upload: { request: Blob; answer: Opened }
  'release.status': { request: { force: boolean }; answer: ReleaseStatus }
  'release.upgrade': { request: Nothing; answer: { needsRestart: boolean } }
  'release.dismiss': { request: Nothing; answer: null }
}

export type Push = { type: 'changed' } | { type: 'progress'; job: string; progress: Progress }

/** An error that carries what the engine said. */
export class Refusal extends Error {
  readonly failure: Failure

  constructor(failure: Failure) {
    super([failure.message.en, failure.hint?.en].filter(Boolean).join(' '))
    this.failure = failure
  }

  static of(status: number, code: string, en: string, zh: string): Refusal {
    return new Refusal({ status, code, message: { en, zh }, hint: null })
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal) return error.failure
  const detail = error instanceof Error ? error.message : String(error)
  return Refusal.of(500, 'unexpected', `Something went wrong: ${detail}`, `发生错误：${detail}`).failure
}
