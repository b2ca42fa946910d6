import type { ReactNode } from 'react'
import type { Targets } from '../../api.generated'
import { useRead } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { Ask } from '../ui/Dialog'
import { Banner, Loaded } from '../ui/feedback'

const SHOWN = 8

export function RemoveDialog({ skills, onDone }: { skills: Targets; onDone(): void }): ReactNode {
  const t = useText()
  const query = useRead('remove', skills, { once: true, dryRun: true })
  const action = t('Move to trash', '移入回收站')
  const count = t.count(query.data?.removed.length ?? 0, 'skill', '个技能')
  return (
    <Ask
      title={query.data ? t(`Move ${count} to the trash?`, `将 ${count}移入回收站？`) : action}
      action={action}
      disabled={!query.data?.changed}
      onConfirm={() => commit('remove', skills).then(onDone)}
    >
      <Loaded query={query}>
        {({ files, notes }) => (
          <>
            {notes.slice(0, SHOWN).map((note) => (
              <Banner key={note.en} tone="warn">
                {t(note)}
              </Banner>
            ))}
            <pre className="sh-code">
              {files.slice(0, SHOWN).map(({ path }) => `${path}\n`)}
              {files.length > SHOWN &&
                t(`and ${t.number(files.length - SHOWN)} more`, `另有 ${t.number(files.length - SHOWN)} 项`)}
            </pre>
            <p className="sh-note">
              {t(
                'It can be restored, with its settings. Of a linked skill, only the link goes.',
                '之后可以连同设置一起恢复。对于链接的技能，只会移除链接。',
              )}
            </p>
          </>
        )}
      </Loaded>
    </Ask>
  )
}
