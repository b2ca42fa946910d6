import type { ReactNode } from 'react'
import type { FileDiff, Hunk } from '../../api.generated'
import { useText } from '../data/text'
import { Tag } from './controls'

const SHOWN_LINES = 2000

export function Hunks({ hunks }: { hunks: Hunk[] }): ReactNode {
  const t = useText()
  const lines = hunks.flatMap((hunk) => [hunk.header, ...hunk.lines])
  if (lines.length === 0) return null
  return (
    <pre className="sh-code sh-diff">
      {lines.slice(0, SHOWN_LINES).map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
        <div key={index} data-sign={line[0]}>
          {line}
        </div>
      ))}
      {lines.length > SHOWN_LINES &&
        t(`… and ${lines.length - SHOWN_LINES} more lines`, `……另有 ${lines.length - SHOWN_LINES} 行`)}
    </pre>
  )
}

export function Diffs({ diffs }: { diffs: FileDiff[] }): ReactNode {
  const t = useText()
  const actions = { add: t('Added', '新增'), replace: t('Changed', '修改'), remove: t('Removed', '删除') }
  return diffs.map(({ path, action, hunks }) => (
    <div key={path} className="sh-stack sh-tight">
      <div className="sh-inline">
        <code>{path}</code>
        <Tag>{actions[action]}</Tag>
      </div>
      <Hunks hunks={hunks} />
    </div>
  ))
}
