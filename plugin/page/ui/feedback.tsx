// How the page says that something is empty, loading, slow or wrong.

import type { UseQueryResult } from '@tanstack/react-query'
import { CircleAlert, Info, LoaderCircle, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { failureOf } from '../../protocol'
import { bytes, useText } from '../data/text'
import type { Job } from '../data/useJob'
import { Button } from './controls'

const ICONS = { info: Info, warn: TriangleAlert, error: CircleAlert }

export function Banner({
  tone = 'info',
  actions,
  children,
}: {
  tone?: keyof typeof ICONS
  actions?: ReactNode
  children: ReactNode
}): ReactNode {
  const Icon = ICONS[tone]
  return (
    <div className={`sh-banner sh-banner-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon size={16} aria-hidden />
      <div className="sh-grow">{children}</div>
      {actions && <div className="sh-actions">{actions}</div>}
    </div>
  )
}

export function Fault({ error, retry }: { error: unknown; retry?(): void }): ReactNode {
  const t = useText()
  if (!error) return null
  const { message, hint } = failureOf(error)
  return (
    <Banner tone="error" actions={retry && <Button onClick={retry}>{t('Try again', '重试')}</Button>}>
      {t(message)} {hint && t(hint)}
    </Banner>
  )
}

export function Empty({ title, note, children }: { title: string; note?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="sh-empty">
      <strong>{title}</strong>
      {note && <p className="sh-note">{note}</p>}
      {children && <div className="sh-actions">{children}</div>}
    </div>
  )
}

export function Loading({ children }: { children?: ReactNode }): ReactNode {
  const t = useText()
  return (
    <div className="sh-empty sh-loading" role="status">
      <LoaderCircle size={18} aria-hidden />
      {children ?? <span className="sh-note">{t('Loading…', '加载中…')}</span>}
    </div>
  )
}

export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children(data: T): ReactNode }): ReactNode {
  if (query.error) return <Fault error={query.error} retry={query.refetch} />
  return query.data === undefined ? <Loading /> : children(query.data)
}

export function JobStatus({ job }: { job: Job }): ReactNode {
  const t = useText()
  if (!job.isRunning) return <Fault error={job.error} />
  const { activity, bytes: done = 0, total } = job.progress ?? {}
  return (
    <Loading>
      <span className="sh-note">
        {activity ? t(activity) : t('Working…', '处理中…')} {done > 0 && bytes(done)} {total ? `/ ${bytes(total)}` : ''}
      </span>
      <Button onClick={job.cancel}>{t('Cancel', '取消')}</Button>
    </Loading>
  )
}
