import { type ReactNode, useEffect, useState } from 'react'
import type { Conflict, Decision, Resolution, SkillUpdate, Updates } from '../../api.generated'
import { call } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { useJob } from '../data/useJob'
import { usePageContext } from '../data/view'
import { Code } from '../editor/Code'
import { Button, Checkbox, Segments, Tag } from '../ui/controls'
import { closeDialog, Dialog } from '../ui/Dialog'
import { Diffs, Hunks } from '../ui/Diff'
import { Empty, JobStatus } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'
import { AcceptRisk, Findings, isHigh } from './Findings'

const UNDECIDED: Decision = { resolutions: {}, acceptRisk: false }

function ConflictChoice({
  conflict,
  resolution,
  onResolve,
}: {
  conflict: Conflict
  resolution?: Resolution
  onResolve(resolution: Resolution): void
}): ReactNode {
  const t = useText()
  const { path, marked, hunks } = conflict
  const ways: ['mine' | 'theirs' | 'edit' | '', string][] = [
    ['mine', t('Keep mine', '保留本地')],
    ['theirs', t('Take theirs', '采用来源')],
  ]
  if (marked !== null) ways.push(['edit', t('Edit', '手动编辑')])
  return (
    <div className="sh-stack sh-tight">
      <div className="sh-toolbar">
        <code>{path}</code>
        <Tag tone="error">{t('Conflict', '冲突')}</Tag>
        <span className="sh-faint sh-grow">{t('− mine, + theirs', '− 本地，+ 来源')}</span>
        <Segments
          label={path}
          value={typeof resolution === 'object' ? 'edit' : (resolution ?? '')}
          options={ways}
          onChange={(way) => onResolve(way === 'mine' || way === 'theirs' ? way : { text: marked ?? '' })}
        />
      </div>
      {typeof resolution === 'object' ? (
        <Code label={path} value={resolution.text} onChange={(text) => onResolve({ text })} />
      ) : (
        <Hunks hunks={hunks} />
      )}
    </div>
  )
}

function UpdateRow({
  update,
  decision,
  onDecide,
}: {
  update: SkillUpdate
  decision?: Decision
  onDecide(decision?: Decision): void
}): ReactNode {
  const t = useText()
  const { name, status, cause, conflicts, findings } = update
  const statuses = {
    changed: null,
    current: null,
    gone: t('Gone from its source', '来源中已不存在'),
    unknown: t('Could not be checked', '无法检查'),
  }
  return (
    <div className="sh-offer">
      <Checkbox
        label={name}
        checked={decision !== undefined}
        disabled={status !== 'changed' || update.pinned}
        onChange={(isOn) => onDecide(isOn ? UNDECIDED : undefined)}
      />
      <div className="sh-grow sh-stack sh-tight">
        <div className="sh-line-title">
          <strong>{name}</strong>
          {statuses[status] && <Tag tone="warn">{statuses[status]}</Tag>}
          {update.pinned && <Tag>{t('Pinned', '已固定')}</Tag>}
          <span className="sh-faint">{update.source}</span>
        </div>
        {cause && <p className="sh-note">{t(cause)}</p>}
        <Findings findings={findings} />
        {decision && findings.some(isHigh) && (
          <AcceptRisk
            name={name}
            checked={decision.acceptRisk}
            onChange={(acceptRisk) => onDecide({ ...decision, acceptRisk })}
          />
        )}
        <Diffs diffs={update.changes} />
        {decision &&
          conflicts.map((conflict) => (
            <ConflictChoice
              key={conflict.path}
              conflict={conflict}
              resolution={decision.resolutions[conflict.path]}
              onResolve={(resolution) =>
                onDecide({ ...decision, resolutions: { ...decision.resolutions, [conflict.path]: resolution } })
              }
            />
          ))}
      </div>
    </div>
  )
}

export function UpdatesDialog({ paths }: { paths?: string[] }): ReactNode {
  const t = useText()
  const job = useJob()
  const context = usePageContext()
  const [updates, setUpdates] = useState<Updates>()
  const [skills, setSkills] = useState<Record<string, Decision>>({})
  async function check(): Promise<void> {
    const found = await job.run((options) => call('update.preview', { paths, context }, options))
    setUpdates(found)
    setSkills(
      Object.fromEntries(
        found?.skills
          .filter(({ status, pinned }) => status === 'changed' && !pinned)
          .map(({ id }) => [id, UNDECIDED]) ?? [],
      ),
    )
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: opening the dialog is the request to check
  useEffect(() => void check(), [])
  async function apply({ id }: Updates): Promise<void> {
    const done = await job.run(() => commit('update.apply', { id, skills }))
    if (done?.failed.length === 0) closeDialog()
    else if (done)
      setUpdates((old) => old && { ...old, skills: old.skills.filter(({ name }) => !done.updated.includes(name)) })
    if (done)
      setSkills((old) =>
        Object.fromEntries(
          Object.entries(old).filter(([skill]) =>
            updates?.skills.some((update) => update.id === skill && done.failed.includes(update.name)),
          ),
        ),
      )
  }
  function decide(id: string, decision?: Decision): void {
    const { [id]: _, ...others } = skills
    setSkills(decision ? { ...others, [id]: decision } : others)
  }
  const news = updates?.skills.filter(({ status }) => status !== 'current') ?? []
  const count = Object.keys(skills).length
  return (
    <Dialog title={t('Updates', '更新')} large>
      <JobStatus job={job} />
      {updates && news.length === 0 && (
        <Empty
          title={t('Everything is current', '全部都是最新的')}
          note={t(
            `${t.count(updates.skills.length, 'skill', '')} checked.`,
            `已检查 ${updates.skills.length} 个技能。`,
          )}
        />
      )}
      {updates && news.length > 0 && (
        <>
          <ItemList label={t('Updates', '更新')} items={news} rowHeight={220}>
            {(update) => (
              <UpdateRow
                update={update}
                decision={skills[update.id]}
                onDecide={(decision) => decide(update.id, decision)}
              />
            )}
          </ItemList>
          <footer className="sh-footer">
            <span className="sh-faint sh-grow">
              {t('Your edits are merged in, and a version is kept first.', '你的修改会被合并，并会先保存一个版本。')}
            </span>
            <Button kind="primary" disabled={count === 0} busy={job.isRunning} onClick={() => apply(updates)}>
              {t(`Update ${count}`, `更新 ${count} 个`)}
            </Button>
          </footer>
        </>
      )}
    </Dialog>
  )
}
