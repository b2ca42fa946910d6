import { type ReactNode, useEffect, useRef, useState } from 'react'
import { call, useRead } from '../data/api'
import { useText } from '../data/text'
import { useJob } from '../data/useJob'
import { useSettled } from '../data/useSettled'
import { Button, Line, SearchBox } from '../ui/controls'
import { Dialog } from '../ui/Dialog'
import { Empty, Fault, JobStatus, Loading } from '../ui/feedback'
import { SourcePreview } from './SourcePreview'

export function StoreDialog(): ReactNode {
  const t = useText()
  const job = useJob()
  const [text, setText] = useState('')
  const [previewId, setPreviewId] = useState<string>()
  const wasPasted = useRef(false)
  const searched = useSettled(text.trim(), wasPasted.current ? 0 : 300)
  const found = useRead('store.search', { text: searched }, { enabled: searched.length > 1, once: true })
  const featured = useRead('store.search', { text: '' }, { once: true }).data?.featured ?? []
  const open = (source: string, skills: string[] = []): unknown =>
    job.run((options) => call('source.open', { source, skills }, options)).then((opened) => setPreviewId(opened?.id))
  const results = searched.length > 1 ? found.data : undefined
  const isAddress = results?.isAddress ?? false
  useEffect(() => {
    if (!isAddress || !wasPasted.current) return
    wasPasted.current = false
    open(searched)
  })
  const back = (): void => setPreviewId(undefined)
  const viewButton = (name: string, source: string, skills?: string[]): ReactNode => (
    <Button aria-label={`${t('View and install', '查看并安装')}: ${name}`} onClick={() => open(source, skills)}>
      {t('View and install', '查看并安装')}
    </Button>
  )
  return (
    <Dialog title={t('Skill store', '技能商店')} large onBack={previewId ? back : undefined}>
      {previewId && (
        <SourcePreview id={previewId} back={t('Back to the store', '返回商店')} onBack={back} onInstalled={back} />
      )}
      {/* Hidden rather than removed, so that Back finds the results where they were. */}
      <div className={previewId ? 'sh-away' : 'sh-fill'}>
        <SearchBox
          label={t('Search skills.sh, or paste a link', '搜索 skills.sh，或粘贴链接')}
          value={text}
          onChange={setText}
          onPaste={() => Object.assign(wasPasted, { current: true })}
          onKeyDown={({ key }) =>
            key === 'Enter' ? isAddress && open(text) : Object.assign(wasPasted, { current: false })
          }
        />
        <JobStatus job={job} />
        <Fault error={found.error} retry={found.refetch} />
        <div className="sh-scroll">
          {found.isLoading && <Loading />}
          {isAddress && (
            <Line title={searched}>
              <Button onClick={() => open(searched)}>{t('Open', '打开')}</Button>
            </Line>
          )}
          {results?.skills.map(({ name, source, skillId, installs }) => (
            <Line
              key={`${source}/${skillId}`}
              title={name}
              note={`${source} · ${t.count(installs, 'install', '次安装')}`}
            >
              {viewButton(name, source, [skillId || name])}
            </Line>
          ))}
          {results?.skills.length === 0 && !isAddress && (
            <Empty title={t('The store has nothing like that', '商店中没有匹配的技能')} />
          )}
          {!results && !found.isLoading && (
            <>
              <h3>{t('Well-known repositories', '知名仓库')}</h3>
              {featured.map(({ source, about }) => (
                <Line key={source} title={source} note={t(about)}>
                  {viewButton(source, source)}
                </Line>
              ))}
            </>
          )}
        </div>
        <p className="sh-faint">
          {t(
            'What you search for is sent to skills.sh. Nothing is installed until you confirm.',
            '搜索内容会发送给 skills.sh。确认之前不会安装任何内容。',
          )}
        </p>
      </div>
    </Dialog>
  )
}
