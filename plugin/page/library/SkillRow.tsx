import { memo, type ReactNode } from 'react'
import type { Cell, Column, Context, Row, Scope, SourceChoice } from '../../api.generated'
import { setStates } from '../data/changes'
import { tokens, useText } from '../data/text'
import { openSkill } from '../data/view'
import { StateSwitch } from '../scopes/StateControls'
import { Button, Checkbox, Tag } from '../ui/controls'

interface SkillRowProps {
  row: Row
  /** Empty when there is one switch: `mode`'s, or else the global one. */
  columns: Column[]
  mode?: string
  sources?: SourceChoice[]
  workspace: Context['workspace']
  isOpen: boolean
  hasDraft: boolean
  isSelected: boolean
  onSelect(id: string, name: string, isSelected: boolean): void
}

function Badges({ row, sources, hasDraft }: Pick<SkillRowProps, 'row' | 'sources' | 'hasDraft'>): ReactNode {
  const t = useText()
  const source = sources?.find((choice) => choice.source === row.source)
  const { origin } = row
  const kinds = { github: 'GitHub', git: 'Git', download: t('Downloaded', '已下载'), local: t('Imported', '已导入') }
  return (
    <>
      {hasDraft && <Tag tone="warn">{t('Unsaved', '未保存')}</Tag>}
      {origin?.status === 'changed' && (
        <Tag tone="blue">{origin.kind === 'local' ? t('Source changed', '来源已变更') : t('Update', '有更新')}</Tag>
      )}
      {origin?.status === 'gone' && <Tag tone="warn">{t('Gone from its source', '来源中已不存在')}</Tag>}
      {row.snippet !== null && <Tag tone="blue">{t('Text match', '正文匹配')}</Tag>}
      {source && <Tag>{origin ? `${kinds[origin.kind]} · ${t(source.name)}` : t(source.name)}</Tag>}
      {row.linked && <Tag>{t('Link', '链接')}</Tag>}
      {row.readOnly && <Tag>{t('Read-only', '只读')}</Tag>}
      {origin?.pinned && <Tag>{t('Pinned', '已固定')}</Tag>}
      {[row, ...row.modes].some((cell) => cell?.pinned) && (
        <Tag>{t('Pinned by Mode Manager', '已由模式管理器固定')}</Tag>
      )}
      {row.tags.map((tag) => (
        <Tag key={tag} tone="blue">
          {tag}
        </Tag>
      ))}
    </>
  )
}

export const SkillRow = memo((props: SkillRowProps): ReactNode => {
  const { row, columns, mode, workspace, isOpen, isSelected, onSelect } = props
  const t = useText()
  const control = (cell: Cell, scope: Scope, place: string): ReactNode => (
    <StateSwitch
      label={`${row.name}: ${place}`}
      cell={cell}
      onWish={(to) => setStates({ names: [row.name], to, scope, context: { workspace } })}
    />
  )
  const on = row.modes.filter((cell) => cell && cell.state !== 'off').length
  return (
    <div className="sh-row" data-open={isOpen}>
      <Checkbox
        label={t(`Select ${row.name}`, `选择 ${row.name}`)}
        checked={isSelected}
        onChange={(checked) => onSelect(row.id, row.name, checked)}
      />
      <button type="button" className="sh-row-main" aria-expanded={isOpen} onClick={() => openSkill(row.id)}>
        <span className="sh-inline">
          <strong className="sh-clip">{row.name}</strong>
          {row.displayName && <span className="sh-clip">{row.displayName}</span>}
          <Badges {...props} />
        </span>
        <span className="sh-note sh-clip">{row.snippet ?? row.intro ?? row.description}</span>
      </button>
      <span className="sh-tokens sh-faint sh-number">
        {tokens(row.tokens)}
        {row.bodyTokens ? ` · ${tokens(row.bodyTokens)}` : ''}
      </span>
      {columns.map((column, index) => {
        const cell = row.modes[index]
        const absent = t(`${t(column.name)} mode does not have this skill`, `${t(column.name)}模式中没有此技能`)
        return (
          <div key={column.id} className="sh-cell sh-per-mode">
            {cell ? (
              control(cell, { mode: column.id }, t(column.name))
            ) : (
              <span className="sh-note" role="img" aria-label={absent} title={absent}>
                –
              </span>
            )}
          </div>
        )
      })}
      {columns.length > 0 ? (
        <Button kind="quiet" className="sh-summary sh-select" onClick={() => openSkill(row.id)}>
          {t(`${on} of ${columns.length} on`, `${on}/${columns.length} 开启`)}
        </Button>
      ) : (
        <div className="sh-cell">{control(row, mode ? { mode } : 'global', mode ?? t('everywhere', '全局'))}</div>
      )}
    </div>
  )
})
