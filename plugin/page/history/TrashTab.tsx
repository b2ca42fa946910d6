import { type ReactNode, useState } from 'react'
import type { TrashEntry } from '../../api.generated'
import { useRead } from '../data/api'
import { change, commit } from '../data/changes'
import { mentions, useText } from '../data/text'
import { ActionButton, Button, Line, SearchBox } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Empty, Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'

const idsOf = (entries: TrashEntry[]): string[] => entries.map(({ id }) => id)

function EraseDialog({ what, entries }: { what: string; entries: TrashEntry[] }): ReactNode {
  const t = useText()
  return (
    <Ask
      title={t(`Delete ${what} for good?`, `永久删除 ${what}？`)}
      action={t('Delete for good', '永久删除')}
      danger
      onConfirm={() => commit('trash.erase', { ids: idsOf(entries) })}
    >
      <p>
        {t(
          'The files, their versions and their undo data are erased. This cannot be undone.',
          '文件及其版本和撤销数据都将被清除，且无法撤销。',
        )}
      </p>
    </Ask>
  )
}

function Entries({ entries, note }: { entries: TrashEntry[]; note: string }): ReactNode {
  const t = useText()
  const [filter, setFilter] = useState('')
  const shown = entries.filter(({ name, from }) => mentions(filter, name, from))
  const count = t.count(shown.length, 'skill', '个技能')
  return (
    <>
      <div className="sh-toolbar">
        <SearchBox label={t('Filter', '筛选')} value={filter} onChange={setFilter} />
        {shown.length > 1 && (
          <ActionButton action={() => change('trash.restore', { ids: idsOf(shown) })}>
            {t(`Restore ${count}`, `恢复 ${count}`)}
          </ActionButton>
        )}
        <Button
          kind="danger"
          disabled={shown.length === 0}
          onClick={() => showDialog(<EraseDialog what={count} entries={shown} />)}
        >
          {shown.length < entries.length ? t('Delete these…', '删除这些…') : t('Empty the trash…', '清空回收站…')}
        </Button>
      </div>
      <p className="sh-note">{note}</p>
      <ItemList label={t('Trash', '回收站')} items={shown} rowHeight={59} identity={filter}>
        {(entry) => (
          <Line title={entry.name} note={`${t.time(entry.at)} · ${entry.from}`}>
            <Button onClick={() => change('trash.restore', { ids: [entry.id] })}>{t('Restore', '恢复')}</Button>
            <Button kind="danger" onClick={() => showDialog(<EraseDialog what={entry.name} entries={[entry]} />)}>
              {t('Delete for good…', '永久删除…')}
            </Button>
          </Line>
        )}
      </ItemList>
    </>
  )
}

export function TrashTab(): ReactNode {
  const t = useText()
  const query = useRead('trash.list', {})
  const note = t('The trash is never emptied on its own.', '回收站不会自动清空。')
  return (
    <Loaded query={query}>
      {({ entries }) =>
        entries.length === 0 ? (
          <Empty title={t('The trash is empty', '回收站是空的')} note={note} />
        ) : (
          <Entries entries={entries} note={note} />
        )
      }
    </Loaded>
  )
}
