import type { ReactNode } from 'react'
import { queries, useRead } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { Ask } from '../ui/Dialog'
import { Banner, Loaded } from '../ui/feedback'

export function MigrateDialog(): ReactNode {
  const t = useText()
  const query = useRead('migrate.preview', {}, { once: true })
  const migrate = (): unknown =>
    commit('migrate.apply', {}).then(() => queries.invalidateQueries({ queryKey: ['migrate.preview'] }))
  return (
    <Ask
      title={t('Move in from other managers', '从其他管理器迁入')}
      action={t('Move in', '迁入')}
      disabled={!query.data?.items.length}
      onConfirm={migrate}
    >
      <p className="sh-note">
        {t(
          'Their files are not changed, and one Undo takes all of this back.',
          '不会修改它们的文件，一次撤销即可全部还原。',
        )}
      </p>
      <Loaded query={query}>
        {({ items, skipped }) => (
          <>
            {items.length === 0 && <Banner>{t('There is nothing to move in.', '没有可迁入的内容。')}</Banner>}
            {[...new Set(items.map(({ manager }) => manager))].map((manager) => (
              <section key={manager} className="sh-stack sh-tight">
                <h3>{manager}</h3>
                <pre className="sh-code">
                  {items.flatMap((item) => (item.manager === manager ? t(item.description) : [])).join('\n')}
                </pre>
              </section>
            ))}
            {skipped.map((note) => (
              <Banner key={note.en} tone="warn">
                {t(note)}
              </Banner>
            ))}
          </>
        )}
      </Loaded>
    </Ask>
  )
}
