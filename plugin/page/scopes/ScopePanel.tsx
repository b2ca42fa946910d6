// Everything that one scope holds: its selection, and a state for any skill. A conversation, a workspace and the
// global scope all use it.

import './scopes.css'
import { Lock } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import type { Context, Listing, Row, Scope, Wish } from '../../api.generated'
import { change, setStates } from '../data/changes'
import { tokens, useText } from '../data/text'
import { useWindowedList } from '../data/useWindowedList'
import { Button, Checkbox, SearchBox, Segments } from '../ui/controls'
import { Banner, Empty, Fault, Loading } from '../ui/feedback'
import { VirtualList } from '../ui/VirtualList'
import { StateSelect, StateSwitch } from './StateControls'

interface ScopePanelProps {
  scope: Scope
  context: Context
  /** Told when saving starts and when all of it is done. */
  onSaving?(isSaving: boolean): void
}

export function ScopePanel({ scope, context, onSaving }: ScopePanelProps): ReactNode {
  const t = useText()
  const [text, setText] = useState('')
  const { listing, error, itemAt, show } = useWindowedList({ context, scope, filter: { text } })
  const queue = useRef<Promise<unknown>>()

  /** In the order of the clicks, however quickly they come. */
  function save(work: () => Promise<unknown>): Promise<unknown> {
    onSaving?.(true)
    const saved = Promise.resolve(queue.current).then(work)
    queue.current = saved
    return saved.finally(() => queue.current === saved && onSaving?.(false))
  }
  const choose = (chosen: boolean, names: string[], all = false): Promise<unknown> =>
    save(() => change('choose', { scope, context, names, chosen, matching: all ? { text } : undefined }))
  const select = (selection: Listing['selection']): unknown =>
    selection === 'only' ? choose(true, []) : save(() => change('select', { scope, context, selection }))

  if (!listing) return error ? <Fault error={error} /> : <Loading />
  if (listing.unavailable) return <Banner>{t(listing.unavailable)}</Banner>
  const isOnly = listing.selection === 'only'
  const isSession = scope !== 'global' && 'session' in scope
  const selections: [Listing['selection'], string][] = [
    ['inherit', isSession ? t('Workspace default', '跟随工作区') : t('Default', '默认')],
    ['all', t('All available', '全部可用')],
    ['only', t('Only these', '仅限所选')],
  ]
  const [total, available, onDemand] = [listing.total, listing.cost.available, listing.cost.onDemand].map(t.number)
  return (
    <div className="sh-fill">
      <Segments
        label={t('Which skills', '技能范围')}
        value={listing.selection}
        options={selections.filter(([kind]) => kind !== 'all' || scope !== 'global')}
        onChange={select}
      />
      <div className="sh-toolbar">
        <SearchBox label={t('Search skills', '搜索技能')} value={text} onChange={setText} />
        {isOnly && (
          <div>
            <Button kind="link" onClick={() => choose(true, [], true)}>
              {t('All', '全选')}
            </Button>
            <Button kind="link" onClick={() => choose(false, [], true)}>
              {t('None', '全不选')}
            </Button>
          </div>
        )}
      </div>
      <p className="sh-faint">
        {t(`${available} of ${total} available`, `${total} 个中有 ${available} 个可用`)}
        {listing.cost.onDemand > 0 && t(`, ${onDemand} on demand`, `，${onDemand} 个按需`)} ·{' '}
        {tokens(listing.cost.tokens)} {t('tokens a request', 'token / 每次请求')}
      </p>
      {listing.length === 0 && <Empty title={t('No skills match', '没有匹配的技能')} />}
      <VirtualList label={t('Skills', '技能')} count={listing.length} rowHeight={48} identity={text} onRange={show}>
        {(index) => {
          const row = itemAt(index)
          if (row?.type !== 'skill') return null
          const wish = (to: Wish): Promise<unknown> => save(() => setStates({ names: [row.name], to, scope, context }))
          return (
            <ScopeRow
              key={row.id}
              row={row}
              isGlobal={scope === 'global'}
              onWish={wish}
              onChoose={isOnly ? (chosen) => choose(chosen, [row.name]) : undefined}
            />
          )
        }}
      </VirtualList>
    </div>
  )
}

interface ScopeRowProps {
  row: Row
  isGlobal: boolean
  onWish(wish: Wish): Promise<unknown>
  /** Given while the scope has an `only`. */
  onChoose?(chosen: boolean): Promise<unknown>
}

function ScopeRow({ row, isGlobal, onWish, onChoose }: ScopeRowProps): ReactNode {
  const t = useText()
  const [pending, setPending] = useState<boolean>()
  const Control = isGlobal ? StateSwitch : StateSelect
  function choose(chosen: boolean): void {
    setPending(chosen)
    onChoose?.(chosen).finally(() => setPending(undefined))
  }
  return (
    <div className="sh-scope-row">
      {onChoose &&
        (row.locked ? (
          <Lock size={15} className="sh-note" aria-label={t('Locked', '已锁定')} />
        ) : (
          <Checkbox label={row.name} checked={pending ?? row.chosen} onChange={choose} />
        ))}
      <div className="sh-grow" title={row.description}>
        <div className="sh-clip">
          {row.name} <span className="sh-note">{row.displayName}</span>
        </div>
        <div className="sh-faint sh-clip" title={t(row.reason)}>
          {row.reasonCode === 'frontmatter' && row.state === 'on' ? (row.intro ?? row.description) : t(row.reason)}
        </div>
      </div>
      {row.locked ? (
        <Button kind="link" aria-label={`${t('Turn on here', '在此开启')}: ${row.name}`} onClick={() => onWish('on')}>
          {t('Turn on here', '在此开启')}
        </Button>
      ) : (
        <Control label={t(`State of ${row.name}`, `${row.name} 的状态`)} cell={row} onWish={onWish} quiet />
      )}
    </div>
  )
}
