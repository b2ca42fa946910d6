import './details.css'
import { Ellipsis, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import type { Details, SkillRef } from '../../api.generated'
import { post, useRead } from '../data/api'
import { change, notifyFailure } from '../data/changes'
import { useText } from '../data/text'
import { openSkill, type Section, setView, useSkillRef, useView } from '../data/view'
import { FileEditor } from '../editor/FileEditor'
import { RemoveDialog } from '../history/RemoveDialog'
import { Findings } from '../sources/Findings'
import { Button } from '../ui/controls'
import { showDialog } from '../ui/Dialog'
import { Loaded } from '../ui/feedback'
import { rememberFocus } from '../ui/keyboard'
import { type Choice, Menu } from '../ui/menus'
import { Tabs } from '../ui/Tabs'
import { Files } from './Files'
import { SkillOverview } from './SkillOverview'
import { Versions } from './Versions'

const close = (): void => setView({ open: null })

async function download(skill: SkillRef, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await post('export', skill)).blob())
  Object.assign(document.createElement('a'), { href, download: `${name}.zip` }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

function Review({ skill }: { skill: SkillRef }): ReactNode {
  const review = useRead('review', { paths: [skill.path ?? ''], context: skill.context })
  return (
    <div className="sh-scroll">
      <Loaded query={review}>{({ findings }) => <Findings findings={findings} withCaveat />}</Loaded>
    </div>
  )
}

export function DetailPane({ id }: { id: string }): ReactNode {
  const t = useText()
  const skill = useSkillRef(id)
  const section = useView((view) => view.section)
  const query = useRead('show', skill)
  const details: Details | undefined = query.error ? undefined : query.data
  const pane = useRef<HTMLElement>(null)
  useEffect(() => {
    const returnFocus = rememberFocus()
    pane.current?.focus()
    // Not when a click elsewhere closed it.
    return () => void (document.activeElement === document.body && returnFocus())
  }, [])
  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.defaultPrevented && pane.current?.contains(event.target as Node)) close()
  }

  // A file that DSH does not load has no details, but can still be edited and removed.
  const name = details?.name ?? id.split(/[\\/]/).at(-1) ?? id
  const [readOnly, hasFile] = [details?.readOnly ?? false, details?.path !== null]
  const sections: ([Section, string] | false)[] = [
    ['overview', t('Overview', '概览')],
    hasFile && ['edit', readOnly ? t('Text', '原文') : t('Edit', '编辑')],
    hasFile && ['files', t('Files', '文件')],
    !readOnly && ['versions', t('Versions', '版本')],
    hasFile && ['review', t('Review', '审查')],
  ]
  const choices = (): (Choice | false)[] => [
    readOnly && {
      label: t('Copy to my skills', '复制到我的技能'),
      onSelect: () => change('copy', skill).then((made) => made && openSkill(made.id, 'edit')),
    },
    { label: t('Export as a zip', '导出为 zip'), onSelect: () => download(skill, name).catch(notifyFailure) },
    !readOnly && {
      label: t('Move to trash…', '移入回收站…'),
      onSelect: () => showDialog(<RemoveDialog skills={{ paths: [id], context: skill.context }} onDone={close} />),
    },
  ]
  return (
    <aside ref={pane} className="sh-pane" aria-label={name} tabIndex={-1} onKeyDown={closeOnEscape}>
      <div className="sh-inline">
        <h2 className="sh-grow">
          {name} <span className="sh-note">{details?.displayName}</span>
        </h2>
        {hasFile && <Menu trigger={<Button icon={Ellipsis} label={t('More', '更多')} />} choices={choices} />}
        <Button icon={X} label={t('Close', '关闭')} onClick={close} />
      </div>
      <Tabs
        label={t('Details', '详情')}
        value={section}
        tabs={sections.filter((tab) => tab !== false)}
        onChange={(next) => setView({ section: next })}
      >
        {section === 'overview' && (
          <Loaded query={query}>{(loaded) => <SkillOverview details={loaded} skill={skill} />}</Loaded>
        )}
        {section === 'edit' && <FileEditor skill={skill} file="SKILL.md" readOnly={readOnly} />}
        {section === 'files' && <Files skill={skill} readOnly={readOnly || details?.form === 'flat'} />}
        {section === 'versions' && <Versions skill={skill} />}
        {section === 'review' && <Review skill={skill} />}
      </Tabs>
    </aside>
  )
}
