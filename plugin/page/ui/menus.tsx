import { Check, ChevronDown } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { Button } from './controls'

export interface Choice {
  label: string
  note?: string
  checked?: boolean
  disabled?: boolean
  /** Draws a line above it. */
  apart?: boolean
  onSelect(): void
}

interface MenuProps {
  trigger: ReactElement
  /** A function, so that a row's closed menu costs nothing. */
  choices(): (Choice | false)[]
  align?: 'start' | 'end'
}

export function Menu({ trigger, choices, align = 'end' }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="sh sh-menu" align={align} sideOffset={4} collisionPadding={8}>
          <Choices choices={choices} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

function Choices({ choices }: Pick<MenuProps, 'choices'>): ReactNode {
  return choices().map((choice) => {
    if (!choice) return null
    const { label, note, checked, disabled, apart, onSelect } = choice
    const role = checked === undefined ? {} : { role: 'menuitemradio', 'aria-checked': checked }
    return (
      <DropdownMenu.Item
        key={`${label} ${note}`}
        className="sh-choice"
        data-apart={apart || undefined}
        disabled={disabled}
        onSelect={onSelect}
        {...role}
      >
        <span className="sh-grow">
          {label}
          {note && <small className="sh-note">{note}</small>}
        </span>
        {checked && <Check size={14} aria-hidden />}
      </DropdownMenu.Item>
    )
  })
}

export interface Option<Value> extends Pick<Choice, 'label' | 'note' | 'disabled' | 'apart'> {
  value: Value
}

interface SelectProps<Value> {
  label: string
  value: Value
  options: Option<Value>[]
  onChange(value: Value): void
  /** Shown in place of the chosen option's label. */
  text?: string
  /** More entries at the end, which act rather than choose. */
  extra?: Choice[]
  quiet?: boolean
  disabled?: boolean
}

export function Select<Value>({
  label,
  value,
  options,
  onChange,
  text,
  extra = [],
  quiet,
  disabled,
}: SelectProps<Value>): ReactNode {
  const shown = text ?? options.find((option) => option.value === value)?.label ?? label
  const choices = (): Choice[] => [
    ...options.map((option) => ({
      ...option,
      checked: option.value === value,
      onSelect: () => onChange(option.value),
    })),
    ...extra,
  ]
  const trigger = (
    <Button
      kind="quiet"
      className={quiet ? 'sh-select' : 'sh-select sh-filled'}
      aria-label={shown === label ? label : `${label}: ${shown}`}
      disabled={disabled}
    >
      <span className="sh-clip">{shown}</span>
      <ChevronDown size={13} aria-hidden />
    </Button>
  )
  return <Menu trigger={trigger} choices={choices} />
}
