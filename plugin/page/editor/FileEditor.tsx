import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react'
import type { Checked, SkillRef } from '../../api.generated'
import { failureOf, Refusal } from '../../protocol'
import { call, useRead } from '../data/api'
import { commit, notifyFailure } from '../data/changes'
import { useText } from '../data/text'
import { useSettled } from '../data/useSettled'
import { Button, Segments } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Banner, Empty, Loaded } from '../ui/feedback'
import { Markdown } from '../ui/Markdown'
import { ChangedElsewhere } from './ChangedElsewhere'
import { Code } from './Code'
import type { Mark } from './CodeEditor'
import { type Draft, setDraft, useDrafts } from './drafts'
import { SkillForm } from './SkillForm'

interface FileEditorProps {
  skill: SkillRef
  file: string
  readOnly: boolean
}

type Face = 'form' | 'text' | 'preview'

export function FileEditor(props: FileEditorProps): ReactNode {
  const t = useText()
  const query = useRead('file.read', { skill: props.skill, file: props.file })
  const notText = (
    <Empty
      title={t('This file cannot be shown', '无法显示此文件')}
      note={t('It is binary, not UTF-8, or over 2 MB.', '它是二进制文件、不是 UTF-8，或超过 2 MB。')}
    />
  )
  return (
    <Loaded query={query}>
      {({ text, hash }) => (text === null ? notText : <Editor {...props} saved={{ base: text, hash, text }} />)}
    </Loaded>
  )
}

/** The draft's text with the form's edits in it. */
async function textOf({ text, form }: Draft): Promise<string> {
  if (!form) return text
  const checked = await call('draft.check', { text, form })
  if (checked.formFault) throw new Refusal(checked.formFault)
  return checked.text
}

function Editor({ skill, file, readOnly, saved }: FileEditorProps & { saved: Draft }): ReactNode {
  const t = useText()
  const id = skill.path ?? ''
  const isSkillFile = file === 'SKILL.md'
  const stored = useDrafts((drafts) => drafts[id]?.[file])
  const draft = stored ?? saved
  const [chosenFace, setFace] = useState<Face>()
  const request = { text: useSettled(draft.text, 120), form: useSettled(draft.form, 120) }
  const { data: checked } = useRead('draft.check', request, { enabled: isSkillFile, smooth: true, once: true })
  const form = draft.form ?? checked?.form
  const face = chosenFace ?? (draft.form ? 'form' : 'text')
  const update = (change: Partial<Draft>): void => {
    const next = { ...draft, ...change }
    setDraft(id, file, next.text === next.base && !next.form ? undefined : next)
  }
  const marks = useMemo(
    () => marksOf(checked).map((mark): Mark => ({ ...mark, line: mark.line ?? 1, message: t(mark.message) })),
    [checked, t],
  )

  async function turnTo(next: Face): Promise<void> {
    if (next === 'text' && draft.form) update({ text: await textOf(draft), form: undefined })
    setFace(next)
  }
  async function write(text: string, base: string | null): Promise<void> {
    await commit('file.write', { skill, file, text, base })
    setDraft(id, file, undefined)
  }
  async function save(): Promise<void> {
    const text = await textOf(draft)
    await write(text, draft.hash).catch(async (error) => {
      if (failureOf(error).code !== 'changed-elsewhere') throw error
      const now = await call('file.read', { skill, file })
      showDialog(
        <ChangedElsewhere
          base={draft.base}
          mine={text}
          now={now}
          write={write}
          discard={() => setDraft(id, file, undefined)}
        />,
      )
    })
  }
  function saveOnShortcut(event: KeyboardEvent): void {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    if (stored) save().catch(notifyFailure)
  }
  const discard = (): void =>
    showDialog(
      <Ask
        title={t('Discard your edits?', '放弃修改？')}
        action={t('Discard', '放弃')}
        danger
        onConfirm={() => setDraft(id, file, undefined)}
      />,
    )

  const faces: [Face, string][] = [
    ['text', t('Text', '文本')],
    ['form', t('Form', '表单')],
    ['preview', t('Preview', '预览')],
  ]
  return (
    <fieldset className="sh-fill" aria-label={t('Editor', '编辑器')} onKeyDown={saveOnShortcut}>
      {isSkillFile && !readOnly && (
        <Segments
          label={t('Edit as', '编辑方式')}
          value={face}
          options={faces.filter(([kind]) => kind !== 'form' || form)}
          onChange={(next) => turnTo(next).catch(notifyFailure)}
        />
      )}
      {face === 'text' && (
        <Code label={file} value={draft.text} readOnly={readOnly} marks={marks} onChange={(text) => update({ text })} />
      )}
      {face !== 'text' && (
        <div className="sh-stack sh-scroll">
          {face === 'form' && form ? (
            <SkillForm form={form} fault={checked?.formFault} onChange={(next) => update({ form: next })} />
          ) : (
            <Markdown html={checked?.html ?? ''} />
          )}
        </div>
      )}
      {checked?.problem && (
        <Banner
          tone="error"
          actions={
            checked.repaired && (
              <Button onClick={() => update({ text: checked.repaired ?? draft.text })}>{t('Repair', '修复')}</Button>
            )
          }
        >
          {t(`Line ${checked.problem.line ?? 1}: `, `第 ${checked.problem.line ?? 1} 行：`)}
          {t(checked.problem.message)}
        </Banner>
      )}
      {stored && stored.hash !== saved.hash && (
        <Banner tone="warn">
          {t(
            'This file has changed elsewhere. Saving lets you compare and choose.',
            '此文件已在别处被修改。保存时可以对比并选择。',
          )}
        </Banner>
      )}
      {!readOnly && (
        <footer className="sh-footer">
          <span className="sh-faint sh-grow">
            {checked?.tokens
              ? t(`${checked.tokens} tokens in the catalog`, `在目录中占 ${checked.tokens} 个 token`)
              : ''}
          </span>
          <Button disabled={!stored} onClick={discard}>
            {t('Discard', '放弃')}
          </Button>
          <Button kind="primary" disabled={!stored} onClick={() => save().catch(notifyFailure)}>
            {t('Save', '保存')}
          </Button>
        </footer>
      )}
    </fieldset>
  )
}

function marksOf(checked?: Checked): (Checked['warnings'][number] & Pick<Mark, 'severity'>)[] {
  if (checked?.problem) return [{ ...checked.problem, severity: 'error' }]
  return checked?.warnings.map((warning) => ({ ...warning, severity: 'warning' })) ?? []
}
