// A project whose lock and folders differ. Nothing is fetched until the user asks for the preview.

import { type ReactNode, useEffect, useState } from 'react'
import type { Synced } from '../../api.generated'
import { call, useRead } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { useJob } from '../data/useJob'
import { usePageContext } from '../data/view'
import { AcceptRisk, Findings, isHigh } from '../sources/Findings'
import { Button, Line } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Banner, Fault, JobStatus } from '../ui/feedback'

function SyncDialog(): ReactNode {
  const t = useText()
  const job = useJob()
  const context = usePageContext()
  const [preview, setPreview] = useState<Synced>()
  const [acceptRisk, setAccepted] = useState<string[]>([])
  // biome-ignore lint/correctness/useExhaustiveDependencies: opening the dialog is the request to fetch
  useEffect(
    () =>
      void job.run((options) => call('sync', { context, acceptRisk }, { ...options, dryRun: true })).then(setPreview),
    [],
  )
  return (
    <Ask
      title={t("Match the project's lock", '按项目锁文件同步')}
      action={t('Sync', '同步')}
      disabled={!preview?.changed}
      onConfirm={() => commit('sync', { context, acceptRisk })}
    >
      <JobStatus job={job} />
      {preview?.differences.map(({ name, description, source }) => {
        const findings = preview.findings.filter(({ skill }) => skill === name)
        const accept = (isOn: boolean): void =>
          setAccepted(isOn ? [...acceptRisk, name] : acceptRisk.filter((other) => other !== name))
        return (
          <div key={name} className="sh-stack sh-tight">
            <Line title={name} note={`${t(description)} · ${source}`} />
            <Findings findings={findings} />
            {findings.some(isHigh) && <AcceptRisk name={name} checked={acceptRisk.includes(name)} onChange={accept} />}
          </div>
        )
      })}
      {preview?.notes.map((note) => (
        <Banner key={note.en} tone="warn">
          {t(note)}
        </Banner>
      ))}
    </Ask>
  )
}

export function SyncBanner(): ReactNode {
  const t = useText()
  const context = usePageContext()
  const { data, error } = useRead('sync.status', { context }, { enabled: Boolean(context.workspace) })
  const adopt = (): void =>
    showDialog(
      <Ask
        title={t('Adopt skills-lock.json', '接管 skills-lock.json')}
        action={t('Adopt', '接管')}
        onConfirm={() => commit('sync.adopt', { context })}
      >
        <p>
          {t(
            'Its sources are fetched, and skillhelm.lock records their present commits. No skill is changed.',
            '会获取其中的来源，并在 skillhelm.lock 中记录当前的提交。不会修改任何技能。',
          )}
        </p>
      </Ask>,
    )
  if (!data || error) return <Fault error={error} />
  if (data.canAdopt)
    return (
      <Banner actions={<Button onClick={adopt}>{t('Adopt…', '接管…')}</Button>}>
        {t(
          'This project has a skills-lock.json, which locks no commits.',
          '此项目有一个 skills-lock.json，但它不锁定具体提交。',
        )}
      </Banner>
    )
  const count = data.differences.length
  return (
    count > 0 && (
      <Banner
        tone="warn"
        actions={<Button onClick={() => showDialog(<SyncDialog />)}>{t('Preview…', '预览…')}</Button>}
      >
        {t(
          `This project differs from its skillhelm.lock in ${t.count(count, 'skill', '')}.`,
          `此项目有 ${count} 个技能与 skillhelm.lock 不一致。`,
        )}
      </Banner>
    )
  )
}
