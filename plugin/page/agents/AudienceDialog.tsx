import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { AudienceChange, Targets } from '../../api.generated'
import { useRead } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { Line } from '../ui/controls'
import { Ask } from '../ui/Dialog'
import { Banner, Loaded } from '../ui/feedback'

/** What a change would do to each tool. */
export function Effects({ query }: { query: UseQueryResult<AudienceChange> }): ReactNode {
  const t = useText()
  return (
    <Loaded query={query}>
      {({ effects, notes, changed, summary }) => (
        <>
          {!changed && <Banner>{t(summary)}</Banner>}
          {notes.slice(0, 10).map((note) => (
            <Banner key={note.en} tone="warn">
              {t(note)}
            </Banner>
          ))}
          <div>
            {effects.map(({ tool, action, description, skills }) => (
              <Line
                key={`${tool} ${action}`}
                title={tool}
                note={t(`For ${t(skills)}: ${t(description)}`, `对于 ${t(skills)}：${t(description)}`)}
              />
            ))}
          </div>
          <p className="sh-note">
            {t('Switches are not affected: they govern DSH only.', '开关不受影响：它们只对 DSH 生效。')}
          </p>
        </>
      )}
    </Loaded>
  )
}

interface AudienceProps {
  skills: Targets
  allAgents: boolean
  /** Given the new ids of the skills that moved. */
  onDone?(moved: string[]): void
}

export function AudienceDialog({ skills, allAgents, onDone }: AudienceProps): ReactNode {
  const t = useText()
  const query = useRead('audience', { skills, allAgents }, { once: true, dryRun: true })
  const title = allAgents ? t('Share with all agents', '共享给所有智能体') : t('Make DSH only', '设为仅 DSH')
  return (
    <Ask
      title={title}
      action={title}
      disabled={!query.data?.changed}
      onConfirm={() => commit('audience', { skills, allAgents }).then(({ moved }) => onDone?.(moved))}
    >
      <p>
        {allAgents
          ? t(
              'One copy is kept in the shared folder, and linked into each tool.',
              '只在共享文件夹中保留一份，并链接到每个工具。',
            )
          : t("It moves back to DSH's own folder.", '技能会移回 DSH 自己的文件夹。')}
      </p>
      <Effects query={query} />
    </Ask>
  )
}
