import type { ReactNode } from 'react'
import type { TrashEntry } from '../../api.generated'
import { useRead } from '../data/api'
import { change, commit } from '../data/changes'
import { useText } from '../data/text'
import { Button, Line } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Empty, Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'

export function TrashTab(): ReactNode {
  const t = useText()
  const query = useRead('trash.list', {})
  const forGood = t('Delete for good', '永久删除')
  const erase = (what: string, entries: TrashEntry[]): void =>
    showDialog(
      <Ask
        title={t(`Delete ${what} for good?`, `永久删除 ${what}？`)}
        action={forGood}
        danger
        onConfirm={() => commit('trash.erase', { ids: entries.map(({ id }) => id) })}
      >
        <p>
          {t(
            'The files, their versions and their undo data are erased. This cannot be undone.',
            '文件及其版本和撤销数据都将被清除，且无法撤销。',
          )}
        </p>
      </Ask>,
    )
  const never = t('The trash is never emptied on its own.', '回收站不会自动清空。')
  return (
    <Loaded query={query}>
      {({ entries }) =>
        entries.length === 0 ? (
          <Empty title={t('The trash is empty', '回收站是空的')} note={never} />
        ) : (
          <>
            <div className="sh-toolbar">
              <span className="sh-note sh-grow">{never}</span>
              <Button kind="danger" onClick={() => erase(t.count(entries.length, 'skill', '个技能'), entries)}>
                {t('Empty the trash…', '清空回收站…')}
              </Button>
            </div>
            <ItemList label={t('Trash', '回收站')} items={entries} rowHeight={59}>
              {(entry) => (
                <Line title={entry.name} note={`${t.time(entry.at)} · ${entry.from}`}>
                  <Button onClick={() => change('trash.restore', { ids: [entry.id] })}>{t('Restore', '恢复')}</Button>
                  <Button kind="danger" onClick={() => erase(entry.name, [entry])}>
                    {forGood}…
                  </Button>
                </Line>
              )}
            </ItemList>
          </>
        )
      }
    </Loaded>
  )
}
