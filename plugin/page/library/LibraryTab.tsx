import './library.css'
import { ChevronDown, TriangleAlert } from 'lucide-react'
import { type ReactNode, useCallback, useState } from 'react'
import type { Column, Cost, Listing, Overview } from '../../api.generated'
import { reload } from '../data/api'
import { tokens, useText } from '../data/text'
import { useWindowedList } from '../data/useWindowedList'
import { setView, useView } from '../data/view'
import { useDrafts } from '../editor/drafts'
import { NewSkillDialog } from '../editor/NewSkillDialog'
import { StoreDialog } from '../sources/StoreDialog'
import { Button } from '../ui/controls'
import { showDialog } from '../ui/Dialog'
import { Banner, Empty, Fault, Loading } from '../ui/feedback'
import { VirtualList } from '../ui/VirtualList'
import { BulkActions } from './BulkActions'
import { SkillRow } from './SkillRow'
import { Toolbar } from './Toolbar'
import { useShownRequest } from './useShownRequest'

/** More modes than this do not fit as columns. */
const MOST_COLUMNS = 4

export function LibraryTab({ overview, workspaces }: { overview?: Overview; workspaces: string[] }): ReactNode {
  const t = useText()
  const request = useShownRequest()
  const { context, scope, filter, sort, perMode } = request
  const { unfolded = [], ...chosen } = filter
  const mode = context.mode ?? undefined
  const [open, drafts] = [useView((view) => view.open), useDrafts()]
  const { listing, error, itemAt, show } = useWindowedList(request)
  /** Each selected skill's name, by its id. */
  const [selected, setSelected] = useState<ReadonlyMap<string, string>>(new Map())
  const select = useCallback((id: string, name: string, isSelected: boolean) => {
    setSelected((old) => new Map(isSelected ? [...old, [id, name]] : [...old].filter(([other]) => other !== id)))
  }, [])

  function draw(index: number): ReactNode {
    const item = itemAt(index)
    if (item?.type !== 'group') {
      return (
        item && (
          <SkillRow
            row={item}
            columns={listing?.columns ?? []}
            mode={mode}
            sources={overview?.sources}
            workspace={context.workspace}
            isOpen={open === item.id}
            hasDraft={drafts[item.id] !== undefined}
            isSelected={selected.has(item.id)}
            onSelect={select}
          />
        )
      )
    }
    const toggle = (): void =>
      setView({ unfolded: item.open ? unfolded.filter((id) => id !== item.id) : [...unfolded, item.id] })
    return (
      <button type="button" className="sh-group" aria-expanded={item.open} onClick={toggle}>
        <ChevronDown size={14} aria-hidden />
        <span className="sh-clip">{t(item.title)}</span>
        <span className="sh-note">{item.count}</span>
      </button>
    )
  }

  return (
    <div className="sh-fill" data-many-modes={(listing?.columns.length ?? 0) > MOST_COLUMNS}>
      <Toolbar overview={overview} workspaces={workspaces} />
      <Fault error={error} retry={() => reload()} />
      {!listing && !error && <Loading />}
      {listing && !error && <Remarks listing={listing} overview={overview} />}
      {listing && !error && listing.length > 0 && (
        <>
          <div className="sh-heading">
            <BulkActions
              {...{ scope, context, filter, selected }}
              allModes={perMode}
              shown={listing.matched}
              onClear={() => setSelected(new Map())}
            />
            <span
              className="sh-tokens"
              title={t(
                'Tokens of its line in the catalog, and of its instructions',
                '其在技能目录中的 token 数，以及其指令的 token 数',
              )}
            >
              {t('Tokens', 'Token')}
            </span>
            {listing.columns.map((column) => (
              <ColumnHeading key={column.id} column={column} className="sh-cell sh-per-mode" />
            ))}
            {listing.columns.length > 0 && <span className="sh-summary">{t('Modes', '模式')}</span>}
            {listing.columns.length === 0 && (
              <ColumnHeading
                column={{
                  name: overview?.modes.find(({ id }) => id === mode)?.name ?? { en: 'Everywhere', zh: '全局' },
                  cost: listing.cost,
                  fault: null,
                }}
                className="sh-cell"
              />
            )}
          </div>
          <VirtualList
            label={t('Skills', '技能')}
            count={listing.length}
            rowHeight={62}
            identity={JSON.stringify([chosen, sort, context.workspace])}
            onRange={show}
          >
            {draw}
          </VirtualList>
        </>
      )}
    </div>
  )
}

function ColumnHeading({
  column: { name, cost, fault },
  className,
}: {
  column: Omit<Column, 'id'>
  className: string
}): ReactNode {
  const t = useText()
  const costs = t(
    `${cost.inCatalog} skills in the catalog: ${cost.tokens} tokens with every request`,
    `目录中有 ${cost.inCatalog} 个技能：每次请求 ${cost.tokens} 个 token`,
  )
  return (
    <div className={className} title={fault ? t(fault) : costs}>
      <span className="sh-clip">{t(name)}</span>
      <span className={`sh-inline sh-number ${cost.overBudget ? 'sh-error' : ''}`}>
        {fault ? <TriangleAlert size={13} role="img" aria-label={t(fault)} /> : tokens(cost.tokens)}
        {fault && t('No catalog', '无目录')}
      </span>
    </div>
  )
}

/** Why the list is empty, or what is wrong with it as a whole. */
function Remarks({ listing, overview }: { listing: Listing; overview?: Overview }): ReactNode {
  const t = useText()
  const over: Cost | undefined = [listing.cost, ...listing.columns.map(({ cost }) => cost)].find(
    (cost) => cost.overBudget,
  )
  if (listing.unavailable)
    return <Empty title={t('Nothing to set here', '此处无可设置的内容')} note={t(listing.unavailable)} />
  if (listing.total === 0) {
    return (
      <Empty
        title={t('No skills yet', '还没有技能')}
        note={
          overview &&
          t(
            `A skill is a folder with a SKILL.md in ${overview.dshRoot}.`,
            `技能就是 ${overview.dshRoot} 中带有 SKILL.md 的文件夹。`,
          )
        }
      >
        <Button onClick={() => showDialog(<StoreDialog />)}>{t('Browse the store', '浏览商店')}</Button>
        <Button onClick={() => showDialog(<NewSkillDialog />)}>{t('Write one', '自己编写')}</Button>
      </Empty>
    )
  }
  if (listing.length === 0) {
    return (
      <Empty title={t('No skills match', '没有匹配的技能')}>
        <Button onClick={() => setView({ filter: {} })}>{t('Clear the filters', '清除筛选')}</Button>
      </Empty>
    )
  }
  return (
    over && (
      <Banner tone="warn">
        {t(
          `The skills that you set yourself, and the project's, cost ${over.tokens} tokens: more than the budget of ${over.budget}.`,
          `仅你手动设定的技能和项目技能就需要 ${over.tokens} 个 token，超出了 ${over.budget} 的预算。`,
        )}
      </Banner>
    )
  )
}
