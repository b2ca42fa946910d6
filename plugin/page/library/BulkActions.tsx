// Changes to the selected skills or, with none selected, to all that the list shows.

import { ChevronDown } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Context, Filter, Scope, Targets, Wish } from '../../api.generated'
import { AudienceDialog } from '../agents/AudienceDialog'
import { commit, setStates } from '../data/changes'
import { useText } from '../data/text'
import { RemoveDialog } from '../history/RemoveDialog'
import { stateOptions } from '../scopes/states'
import { Button, Field } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { type Choice, Menu } from '../ui/menus'

interface BulkProps {
  scope: Scope
  context: Context
  filter: Filter
  allModes: boolean
  shown: number
  selected: ReadonlyMap<string, string>
  onClear(): void
}

export const splitTags = (text: string): string[] => text.split(/[,，]/).filter((tag) => tag.trim())

function TagDialog({ skills }: { skills: Targets }): ReactNode {
  const t = useText()
  const [[add, remove], setTexts] = useState(['', ''] as [string, string])
  return (
    <Ask
      title={t('Change tags', '修改标签')}
      action={t('Save', '保存')}
      onConfirm={() => commit('label', { skills, addTags: splitTags(add), removeTags: splitTags(remove) })}
    >
      <Field
        label={t('Add', '添加')}
        hint={t('Separate tags with commas.', '多个标签用逗号分隔。')}
        value={add}
        onChange={(text) => setTexts([text, remove])}
      />
      <Field label={t('Remove', '移除')} value={remove} onChange={(text) => setTexts([add, text])} />
    </Ask>
  )
}

export function BulkActions({ scope, context, filter, allModes, shown, selected, onClear }: BulkProps): ReactNode {
  const t = useText()
  const matching = selected.size === 0 ? filter : undefined
  const skills: Targets = { paths: [...selected.keys()], matching, context }
  const wish = (to: Wish) => (): unknown =>
    setStates({
      names: [...selected.values()],
      matching,
      to,
      scope,
      context,
      allModes: allModes && (to === 'enable' || to === 'inherit'),
    })
  const others = stateOptions(t).filter(({ value }) => value !== 'on' && value !== 'off')
  const choices = (): Choice[] => [
    { label: matching ? t('Turn all on', '全部开启') : t('Turn on', '开启'), onSelect: wish('enable') },
    { label: matching ? t('Turn all off', '全部关闭') : t('Turn off', '关闭'), onSelect: wish('off') },
    ...others.map(({ value, label }) => ({ label: t(`Set to ${label}`, `设为${label}`), onSelect: wish(value) })),
    { label: t('Back to default', '恢复默认'), onSelect: wish('inherit') },
    { label: t('Change tags…', '修改标签…'), apart: true, onSelect: () => showDialog(<TagDialog skills={skills} />) },
    {
      label: t('Share with all agents…', '共享给所有智能体…'),
      onSelect: () => showDialog(<AudienceDialog skills={skills} allAgents onDone={onClear} />),
    },
    {
      label: t('Make DSH only…', '设为仅 DSH…'),
      onSelect: () => showDialog(<AudienceDialog skills={skills} allAgents={false} onDone={onClear} />),
    },
    {
      label: t('Move to trash…', '移入回收站…'),
      onSelect: () => showDialog(<RemoveDialog skills={skills} onDone={onClear} />),
    },
  ]
  const trigger = (
    <Button kind="quiet" className={matching ? 'sh-select' : 'sh-select sh-filled'}>
      {matching
        ? t(`All ${t.number(shown)} shown`, `列表中的 ${t.number(shown)} 个`)
        : t(`${selected.size} selected`, `已选 ${selected.size} 个`)}
      <ChevronDown size={13} aria-hidden />
    </Button>
  )
  return (
    <div className="sh-grow sh-inline">
      <Menu trigger={trigger} choices={choices} align="start" />
      {!matching && (
        <Button kind="link" onClick={onClear}>
          {t('Clear', '取消选择')}
        </Button>
      )}
    </div>
  )
}
