import { type ReactNode, useState } from 'react'
import { useRead } from '../data/api'
import { change } from '../data/changes'
import { useText } from '../data/text'
import { ActionButton, Line, Tag } from '../ui/controls'
import { Empty, Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'

const PAGE = 100

export function HistoryTab(): ReactNode {
  const t = useText()
  const [limit, setLimit] = useState(PAGE)
  const query = useRead('log', { limit }, { smooth: true })
  return (
    <Loaded query={query}>
      {({ operations }) =>
        operations.length === 0 ? (
          <Empty
            title={t('Nothing has been changed yet', '还没有任何更改')}
            note={t('Every change is listed here, and can be undone.', '每次更改都会列在这里，并且可以撤销。')}
          />
        ) : (
          <ItemList
            label={t('History', '历史')}
            items={operations}
            rowHeight={59}
            onRange={(_, last) => last === limit - 1 && setLimit(limit * 2)}
          >
            {({ id, at, summary, actorName, undoes, undoneBy, erased }) => (
              <Line title={t(summary)} note={`#${id} · ${t.time(at)} · ${t(actorName)}`}>
                {undoneBy !== null && <Tag>{t('Undone', '已撤销')}</Tag>}
                {undoneBy === null && !erased && (
                  <ActionButton key={id} action={() => change('undo', { id })}>
                    {undoes === null ? t('Undo', '撤销') : t('Redo', '重做')}
                  </ActionButton>
                )}
              </Line>
            )}
          </ItemList>
        )
      }
    </Loaded>
  )
}
