// Calls to the adapter, and the cache of their answers.

import {
  keepPreviousData,
  notifyManager,
  QueryClient,
  queryOptions,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query'
import type { List, Listing, Progress } from '../../api.generated'
import { API_PATH, JOB_HEADER, PAGE_HEADER, Refusal, type Routes } from '../../protocol'
import type { Context } from '../dsh'

export type Method = keyof Routes
export type Request<M extends Method> = Routes[M]['request']
export type Answer<M extends Method> = Routes[M]['answer']

export interface CallOptions {
  dryRun?: boolean
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
}

export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false, staleTime: Number.POSITIVE_INFINITY },
  },
})

// The default is a timer, behind which an answer can miss a frame.
notifyManager.setScheduler(queueMicrotask)

/** Who is waiting for the progress of which request. */
export const jobs = new Map<string, (progress: Progress) => void>()

interface Page {
  language: string
  /** While a switch is being saved, pushes are not followed: it reloads by itself, once its notice is up. */
  switchesSaving: number
  /** Set while DSH's socket is up. */
  socket?: Context['remote']['skillhelmFeed']
}

export const page: Page = { language: 'en', switchesSaving: 0 }

export async function post(
  route: string,
  body: unknown,
  { dryRun, signal, onProgress }: CallOptions = {},
): Promise<Response> {
  const job = Math.random().toString(36).slice(2)
  if (onProgress) jobs.set(job, onProgress)
  const response = await fetch(`${API_PATH}${route}${dryRun ? '?dry-run' : ''}`, {
    method: 'POST',
    headers: { [PAGE_HEADER]: page.language, ...(onProgress && { [JOB_HEADER]: job }) },
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal,
  })
    .catch((error: unknown) => {
      throw signal?.aborted
        ? error
        : Refusal.of(503, 'offline', 'DSH cannot be reached. Is it still running?', '无法连接 DSH，请确认它仍在运行。')
    })
    .finally(() => jobs.delete(job))
  if (response.ok) return response
  const { status } = response
  const failure = (await response.json().catch(() => null))?.error
  throw failure?.message
    ? new Refusal(failure)
    : Refusal.of(
        status,
        'http',
        `DSH answered with status ${status}. Reload the page.`,
        `DSH 返回了状态码 ${status}，请刷新页面。`,
      )
}

export async function call<M extends Method>(
  method: M,
  request: Request<M>,
  options?: CallOptions,
): Promise<Answer<M>> {
  const listing = method === 'list' && page.socket && (await listOverSocket(request as List))
  return listing ? (listing as Answer<M>) : (await post(method, request, options)).json()
}

async function listOverSocket(request: List): Promise<Listing | undefined> {
  try {
    for await (const listing of page.socket?.list(request) ?? []) return listing
  } catch {
    // Over HTTP, a refusal comes with its code and in both languages.
  }
}

export interface ReadOptions {
  enabled?: boolean
  /** Asked once each time it is shown, and not after every change: it is slow, or it must not shift under the user. */
  once?: boolean
  /** Shows the last answer until the next is in. */
  smooth?: boolean
  dryRun?: boolean
}

export function reading<M extends Method>(
  method: M,
  request: Request<M>,
  { enabled, once, smooth, dryRun }: ReadOptions = {},
) {
  return queryOptions<Answer<M>>({
    queryKey: [method, request],
    queryFn: () => call(method, request, { dryRun }),
    enabled,
    meta: { once },
    ...(once && { gcTime: 0 }),
    ...(smooth && { placeholderData: keepPreviousData }),
  })
}

export function useRead<M extends Method>(
  method: M,
  request: Request<M>,
  options?: ReadOptions,
): UseQueryResult<Answer<M>> {
  return useQuery(reading(method, request, options))
}

/** Asks again for what is on screen. With `join`, a request that a push has already started will do. */
export function reload(join = false): Promise<void> {
  return queries.invalidateQueries({ predicate: ({ meta }) => !meta?.once }, { cancelRefetch: !join })
}
