import type { ReactNode } from 'react'
import type { Destination } from '../../api.generated'
import { useText } from '../data/text'
import { useView } from '../data/view'
import { Select } from '../ui/menus'

export function DestinationSelect({
  value,
  onChange,
}: {
  value: Destination
  onChange(destination: Destination): void
}): ReactNode {
  const t = useText()
  const project = useView((view) => view.project)
  return (
    <Select<Destination>
      label={t('Who uses it', '使用者')}
      value={value}
      onChange={onChange}
      options={[
        { value: 'dsh', label: t('DSH only', '仅 DSH') },
        {
          value: 'all-agents',
          label: t('All agents', '所有智能体'),
          note: t('One copy, linked into every agent tool', '只保留一份，并链接到每个智能体工具'),
        },
        {
          value: 'project',
          label: t('This project', '此项目'),
          note: project ?? t('Choose a project in the list first', '请先在列表中选择项目'),
          disabled: !project,
        },
      ]}
    />
  )
}
