import { type FormEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import type { OpenSource } from '../../api.generated'
import { call, useRead } from '../data/api'
import { useText } from '../data/text'
import { useJob } from '../data/useJob'
import { Button, Field, Line } from '../ui/controls'
import { closeDialog, Dialog } from '../ui/Dialog'
import { JobStatus } from '../ui/feedback'
import { SourcePreview } from './SourcePreview'
import { picked, type Upload } from './upload'

function Picker({
  label,
  folder,
  onPick,
}: {
  label: string
  folder?: boolean
  onPick(upload: Upload): void
}): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button onClick={() => input.current?.click()}>{label}</Button>
      <input
        ref={input}
        hidden
        type="file"
        {...(folder && { webkitdirectory: '' })}
        onChange={(event) => onPick(picked([...(event.target.files ?? [])]))}
      />
    </>
  )
}

export function ImportDialog({ dropped, folder: given }: { dropped?: Upload; folder?: string }): ReactNode {
  const t = useText()
  const job = useJob()
  const [source, setSource] = useState(given ?? '')
  const [folder, setFolder] = useState('')
  const [previewId, setPreviewId] = useState<string>()
  const importable = useRead('agents.list', {}, { once: true }).data?.importable ?? []
  const open = (request: OpenSource): unknown =>
    job.run((options) => call('source.open', request, options)).then((opened) => setPreviewId(opened?.id))
  const upload = (read: Upload): unknown =>
    job.run(async (options) => call('upload', await read(), options)).then((opened) => setPreviewId(opened?.id))
  // biome-ignore lint/correctness/useExhaustiveDependencies: what the dialog was opened with is read once
  useEffect(() => void (dropped ? upload(dropped) : given && open({ source: given })), [])
  function submit(event: FormEvent): void {
    event.preventDefault()
    open({ source, folder })
  }
  const back = (): void => setPreviewId(undefined)
  return (
    <Dialog title={t('Import skills', '导入技能')} large onBack={previewId ? back : undefined}>
      {previewId ? (
        <SourcePreview id={previewId} back={t('Back', '返回')} onBack={back} onInstalled={closeDialog} />
      ) : (
        <div className="sh-stack sh-scroll">
          <form className="sh-stack" onSubmit={submit}>
            <Field
              label={t('Source', '来源')}
              placeholder="owner/repo"
              hint={t(
                'A repository or skills.sh link, a git address, an npx skills add command, or a folder or archive on this computer.',
                '仓库或 skills.sh 链接、git 地址、npx skills add 命令，或本机上的文件夹、压缩包。',
              )}
              value={source}
              onChange={setSource}
            />
            <Field
              label={t('Limit to a folder (optional)', '限定文件夹（可选）')}
              value={folder}
              onChange={setFolder}
            />
            <div className="sh-footer">
              <Button type="submit" kind="primary" disabled={!source.trim() || job.isRunning}>
                {t('Preview', '预览')}
              </Button>
            </div>
          </form>
          <JobStatus job={job} />
          <div className="sh-drop">
            <span className="sh-note">
              {t('Or drop a zip or a folder anywhere on this page.', '也可以把 zip 或文件夹拖到此页面的任意位置。')}
            </span>
            <div className="sh-actions">
              <Picker label={t('Choose an archive', '选择压缩包')} onPick={upload} />
              <Picker label={t('Choose a folder', '选择文件夹')} folder onPick={upload} />
            </div>
          </div>
          {importable.length > 0 && (
            <section>
              <h3>{t('From other tools', '来自其他工具')}</h3>
              {importable.map(({ name, folder, skills }) => (
                <Line key={folder} title={name} note={`${t.count(skills, 'skill', '个技能')} · ${folder}`}>
                  <Button aria-label={`${t('Preview', '预览')}: ${name}`} onClick={() => open({ source: folder })}>
                    {t('Preview', '预览')}
                  </Button>
                </Line>
              ))}
            </section>
          )}
        </div>
      )}
    </Dialog>
  )
}
