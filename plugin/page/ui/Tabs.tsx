import { Tabs as Radix } from 'radix-ui'
import type { ReactNode } from 'react'

interface TabsProps<Value extends string> {
  label: string
  value: Value
  tabs: [Value, string][]
  onChange(value: Value): void
  children: ReactNode
}

export function Tabs<Value extends string>({ label, value, tabs, onChange, children }: TabsProps<Value>): ReactNode {
  return (
    <Radix.Root className="sh-fill" value={value} onValueChange={(next) => onChange(next as Value)}>
      <Radix.List className="sh-tabs" aria-label={label}>
        {tabs.map(([tab, text]) => (
          <Radix.Trigger key={tab} value={tab}>
            {text}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content key={value} className="sh-fill" value={value} tabIndex={-1}>
        {children}
      </Radix.Content>
    </Radix.Root>
  )
}
