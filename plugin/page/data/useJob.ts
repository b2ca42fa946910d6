import { useEffect, useRef, useState } from 'react'
import type { Progress } from '../../api.generated'
import type { CallOptions } from './api'

export interface Job {
  isRunning: boolean
  progress: Progress | null
  error: unknown
  /** Gives `undefined` if the work fails or is cancelled. */
  run<T>(work: (options: CallOptions) => Promise<T>): Promise<T | undefined>
  cancel(): void
}

const IDLE = { isRunning: false, progress: null, error: null }

/** Slow work with progress, which is cancelled by the user, by newer work, or by leaving. */
export function useJob(): Job {
  const [state, setState] = useState<Pick<Job, 'isRunning' | 'progress' | 'error'>>(IDLE)
  const current = useRef<AbortController>()
  useEffect(() => () => current.current?.abort(), [])
  return {
    ...state,
    async run(work) {
      current.current?.abort()
      current.current = new AbortController()
      const { signal } = current.current
      setState({ ...IDLE, isRunning: true })
      try {
        const answer = await work({ signal, onProgress: (progress) => setState((old) => ({ ...old, progress })) })
        setState(IDLE)
        return answer
      } catch (error) {
        if (!signal.aborted) setState({ ...IDLE, error })
      }
    },
    cancel() {
      current.current?.abort()
      setState(IDLE)
    },
  }
}
