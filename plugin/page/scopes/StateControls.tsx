// The controls that change one skill's state at one scope.

import { type ReactNode, useState } from 'react'
import type { Cell, Wish } from '../../api.generated'
import { useText } from '../data/text'
import { Switch } from '../ui/controls'
import { Select } from '../ui/menus'
import { stateName, stateOptions } from './states'

interface StateProps {
  /** Names the skill and the scope. */
  label: string
  cell: Cell
  quiet?: boolean
  onWish(wish: Wish): Promise<unknown>
}

export function StateSelect({ label, cell, onWish, quiet }: StateProps): ReactNode {
  const t = useText()
  const inherit = {
    value: 'inherit',
    label: t('Default', '默认'),
    note: t("As wider settings and the skill's file say", '沿用更宽范围的设置和技能文件'),
    apart: true,
  } as const
  return (
    <Select<Wish>
      label={label}
      text={stateName(t, cell.state)}
      value={cell.rule ?? 'inherit'}
      options={[...stateOptions(t), inherit]}
      onChange={onWish}
      quiet={quiet}
    />
  )
}

/** A switch for on and off, which moves at once. Any other state is a label that opens the full choice. */
export function StateSwitch({ label, cell, onWish }: StateProps): ReactNode {
  const t = useText()
  // With its label, since a list reuses this switch for whichever skill comes to its place.
  const [pending, setPending] = useState<{ label: string; isOn: boolean }>()
  if (cell.state !== 'on' && cell.state !== 'off')
    return <StateSelect key={label} label={label} cell={cell} onWish={onWish} quiet />
  function flip(isOn: boolean): void {
    setPending({ label, isOn })
    onWish(isOn ? 'enable' : 'off').finally(() => setPending(undefined))
  }
  return (
    <Switch
      label={label}
      title={t(cell.reason)}
      checked={pending?.label === label ? pending.isOn : cell.state === 'on'}
      disabled={cell.overridden}
      onChange={flip}
    />
  )
}
