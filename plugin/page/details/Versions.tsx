import { Trash2 } from 'lucide-react'
import { type FormEvent, type ReactNode, useState } from 'react'
import type { SkillRef, VersionRef } from '../../api.generated'
import { useRead } from '../data/api'
import { change, commit } from '../data/changes'
import { useText } from '../data/text'
import { Button, Line, Segments } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Diffs } from '../ui/Diff'
import { Empty, Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'

function VersionDialog({ version }: { version: VersionRef }): ReactNode {
  const t = useText()
  const query = useRead('version.show', version, { once: true })
  const [shown, setShown] = useState<'changes' | 'text'>('changes')
  const isSame = query.data?.changes.length === 0
  return (
    <Ask
      title={t(`Version ${version.number}`, `版本 ${version.number}`)}
      action={t('Restore', '恢复')}
      disabled={!query.data || isSame}
      onConfirm={() => commit('version.restore', version)}
    >
      <Segments
        label={t('Show', '显示')}
        value={shown}
        onChange={setShown}
        options={[
          ['changes', t('What restoring changes', '恢复后的改动')],
          ['text', 'SKILL.md'],
        ]}
      />
      <Loaded query={query}>
        {({ changes, text }) => (shown === 'text' ? <pre className="sh-code">{text}</pre> : <Diffs diffs={changes} />)}
      </Loaded>
      <p className="sh-note">
        {isSame
          ? t('The skill is the same as this version.', '技能与此版本相同。')
          : t('The present files are kept as a version first.', '当前文件会先保存为一个版本。')}
      </p>
    </Ask>
  )
}

export function Versions({ skill }: { skill: SkillRef }): ReactNode {
  const t = useText()
  const query = useRead('version.list', skill)
  const [note, setNote] = useState('')
  function save(event: FormEvent): void {
    event.preventDefault()
    change('version.save', { skill, note }).then((saved) => saved && setNote(''))
  }
  return (
    <>
      <form className="sh-inline" onSubmit={save}>
        <input
          className="sh-input"
          aria-label={t('Note', '备注')}
          placeholder={t('A note, if you like', '备注（可选）')}
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
        <Button type="submit">{t('Save a version', '保存版本')}</Button>
      </form>
      <Loaded query={query}>
        {({ versions }) =>
          versions.length === 0 ? (
            <Empty
              title={t('No versions yet', '还没有版本')}
              note={t('One is kept before every change.', '每次修改之前都会自动保存一个版本。')}
            />
          ) : (
            <ItemList label={t('Versions', '版本')} items={versions} rowHeight={54}>
              {({ number, at, note, reason, files }) => (
                <Line
                  title={`v${number} · ${note ?? t(reason)}`}
                  note={`${t.time(at)} · ${t.count(files, 'file', '个文件')}`}
                >
                  <Button onClick={() => showDialog(<VersionDialog version={{ skill, number }} />)}>
                    {t('View…', '查看…')}
                  </Button>
                  <Button
                    icon={Trash2}
                    label={t(`Delete version ${number}`, `删除版本 ${number}`)}
                    onClick={() => change('version.delete', { skill, number })}
                  />
                </Line>
              )}
            </ItemList>
          )
        }
      </Loaded>
    </>
  )
}
