import { ArrowLeft, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SkillRef } from '../../api.generated'
import { useRead } from '../data/api'
import { change, commit } from '../data/changes'
import { bytes, useText } from '../data/text'
import { FileEditor } from '../editor/FileEditor'
import { Button, Field, Line } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'

function AddFileDialog({ skill, onAdded }: { skill: SkillRef; onAdded(file: string): void }): ReactNode {
  const t = useText()
  const [file, setFile] = useState('')
  const add = (): unknown => commit('file.write', { skill, file, text: '', base: null }).then(() => onAdded(file))
  return (
    <Ask title={t('Add a file', '添加文件')} action={t('Add', '添加')} disabled={!file.trim()} onConfirm={add}>
      <Field
        label={t('Path inside the skill', '在技能中的路径')}
        placeholder="references/notes.md"
        value={file}
        onChange={setFile}
      />
    </Ask>
  )
}

export function Files({ skill, readOnly }: { skill: SkillRef; readOnly: boolean }): ReactNode {
  const t = useText()
  const files = useRead('file.list', skill)
  const [open, setOpen] = useState<string>()
  if (open) {
    return (
      <>
        <div className="sh-inline">
          <Button icon={ArrowLeft} label={t('Back to the files', '返回文件列表')} onClick={() => setOpen(undefined)} />
          <code>{open}</code>
        </div>
        <FileEditor skill={skill} file={open} readOnly={readOnly} />
      </>
    )
  }
  return (
    <>
      {!readOnly && (
        <div className="sh-actions">
          <Button icon={Plus} onClick={() => showDialog(<AddFileDialog skill={skill} onAdded={setOpen} />)}>
            {t('Add a file', '添加文件')}
          </Button>
        </div>
      )}
      <Loaded query={files}>
        {(items) => (
          <ItemList label={t('Files', '文件')} items={items} rowHeight={43}>
            {({ path, size, link }) => (
              <Line
                title={
                  <button type="button" onClick={() => setOpen(path)}>
                    <code>{path}</code>
                  </button>
                }
              >
                <span className="sh-faint">{link ? `→ ${link}` : bytes(size)}</span>
                {!readOnly && (
                  <Button
                    icon={Trash2}
                    label={t(`Delete ${path}`, `删除 ${path}`)}
                    disabled={path === 'SKILL.md'}
                    onClick={() => change('file.delete', { skill, file: path })}
                  />
                )}
              </Line>
            )}
          </ItemList>
        )}
      </Loaded>
    </>
  )
}
