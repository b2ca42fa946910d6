// Small controls, drawn like DSH's own.

import { LoaderCircle, type LucideIcon, Search } from 'lucide-react'
import { ToggleGroup } from 'radix-ui'
import { type ButtonHTMLAttributes, forwardRef, type InputHTMLAttributes, type ReactNode, useId, useState } from 'react'

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  kind?: 'primary' | 'outline' | 'quiet' | 'danger' | 'link'
  icon?: LucideIcon
  /** Names a button that is only an icon. */
  label?: string
  /** Its work is under way. It keeps the focus, which a disabled button would lose. */
  busy?: boolean
}

export const Button = forwardRef<HTMLButtonElement, ButtonProps>(
  ({ kind = 'outline', icon: Icon, label, busy, children, className = '', ...rest }, ref) => (
    <button
      ref={ref}
      type="button"
      className={`sh-button sh-${label ? 'icon' : kind} ${className}`}
      aria-label={label}
      title={label}
      aria-busy={busy}
      {...rest}
      {...(busy && { onClick: (event) => event.preventDefault() })}
    >
      {busy && <LoaderCircle size={15} className="sh-busy" aria-hidden />}
      {Icon && <Icon size={15} strokeWidth={1.7} aria-hidden />}
      {children}
    </button>
  ),
)

/** A button that is busy until what its click returns has settled. */
export function ActionButton({ action, ...rest }: ButtonProps & { action(): Promise<unknown> }): ReactNode {
  const [busy, setBusy] = useState(false)
  function act(): void {
    setBusy(true)
    action().finally(() => setBusy(false))
  }
  return <Button {...rest} busy={busy} onClick={act} />
}

interface SwitchProps {
  checked: boolean
  label: string
  onChange(checked: boolean): void
  disabled?: boolean
  title?: string
}

/** A plain button: a list draws dozens at once, and the library's switch measures itself and draws twice. */
export function Switch({ checked, label, onChange, ...rest }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="sh-switch"
      aria-checked={checked}
      aria-label={label}
      onClick={() => onChange(!checked)}
      {...rest}
    />
  )
}

/** With children they are its label; without, `label` names it unseen. */
export function Checkbox({
  checked,
  label,
  onChange,
  children,
  ...rest
}: Omit<SwitchProps, 'label'> & { label?: string; children?: ReactNode }): ReactNode {
  return (
    <label className="sh-check">
      <input
        type="checkbox"
        checked={checked}
        aria-label={label}
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      {children}
    </label>
  )
}

export function Tag({
  tone = 'plain',
  title,
  children,
}: {
  tone?: 'plain' | 'blue' | 'warn' | 'error'
  title?: string
  children: ReactNode
}): ReactNode {
  return (
    <span className={`sh-tag sh-tag-${tone}`} title={title}>
      {children}
    </span>
  )
}

interface SegmentsProps<Value extends string> {
  label: string
  value: Value
  options: [NoInfer<Value>, string][]
  onChange(value: NoInfer<Value>): void
}

export function Segments<Value extends string>({ label, value, options, onChange }: SegmentsProps<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      className="sh-segments"
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
    >
      {options.map(([option, text]) => (
        <ToggleGroup.Item key={option} value={option}>
          {text}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}

type TextProps = Omit<InputHTMLAttributes<HTMLInputElement>, 'onChange'> & {
  label: string
  value: string
  onChange(value: string): void
}

export function SearchBox({ label, onChange, ...rest }: TextProps): ReactNode {
  return (
    <div className="sh-search">
      <Search size={15} aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </div>
  )
}

/** A labelled input. With `rows` it takes several lines. */
export function Field({
  label,
  hint,
  error,
  rows,
  value,
  onChange,
  ...rest
}: TextProps & { hint?: string; error?: string; rows?: number }): ReactNode {
  const id = useId()
  const shared = {
    id,
    value,
    className: 'sh-input',
    spellCheck: false,
    'aria-invalid': Boolean(error),
    'aria-describedby': `${id}-note`,
  }
  return (
    <div className="sh-field">
      <label htmlFor={id}>{label}</label>
      {rows ? (
        <textarea {...shared} rows={rows} onChange={(event) => onChange(event.target.value)} />
      ) : (
        <input {...shared} onChange={(event) => onChange(event.target.value)} {...rest} />
      )}
      <small id={`${id}-note`} className={error ? 'sh-error' : 'sh-faint'}>
        {error ?? hint}
      </small>
    </div>
  )
}

/** Text on the left and a control on the right, as in DSH's Settings. */
export function Line({
  title,
  note,
  children,
}: {
  title: ReactNode
  note?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <div className="sh-line">
      <div className="sh-grow">
        <div className="sh-line-title">{title}</div>
        {note && <div className="sh-note">{note}</div>}
      </div>
      {children && <div className="sh-actions">{children}</div>}
    </div>
  )
}
