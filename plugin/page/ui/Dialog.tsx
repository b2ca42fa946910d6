import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { type FormEvent, type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { useText } from '../data/text'
import { Button } from './controls'
import { Fault } from './feedback'
import { rememberFocus } from './keyboard'

/** The one dialog that the Skills page is showing. */
export const useDialog = create<{ dialog: ReactNode }>(() => ({ dialog: null }))
export const showDialog = (dialog: ReactNode): void => useDialog.setState({ dialog })
export const closeDialog = (): void => showDialog(null)

interface DialogProps {
  title: string
  /** Wide, and as tall as the window allows, for a list. */
  large?: boolean
  /** What Escape does, if not closing. */
  onBack?(): void
  children: ReactNode
}

export function Dialog({ title, large, onBack, children }: DialogProps): ReactNode {
  const t = useText()
  const [returnFocus] = useState(rememberFocus)
  const back = (event: Event): void => {
    event.preventDefault()
    onBack?.()
  }
  return (
    <Radix.Root open onOpenChange={closeDialog}>
      <Radix.Portal>
        <Radix.Overlay className="sh-overlay" />
        <Radix.Content
          className={`sh sh-dialog ${large ? 'sh-dialog-large' : ''}`}
          aria-describedby={undefined}
          onEscapeKeyDown={onBack && back}
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={returnFocus}
        >
          <Radix.Title className="sh-dialog-title sh-clip">{title}</Radix.Title>
          {children}
          <Radix.Close asChild>
            <Button className="sh-dialog-close" icon={X} label={t('Close', '关闭')} />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}

interface AskProps {
  title: string
  action: string
  danger?: boolean
  disabled?: boolean
  /** The dialog closes when this succeeds, and shows what it throws. */
  onConfirm(): unknown
  children?: ReactNode
}

export function Ask({ title, action, danger, disabled, onConfirm, children }: AskProps): ReactNode {
  const t = useText()
  const [{ isBusy, error }, setState] = useState<{ isBusy?: boolean; error?: unknown }>({})
  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    setState({ isBusy: true })
    try {
      await onConfirm()
      closeDialog()
    } catch (error) {
      setState({ error })
    }
  }
  return (
    <Dialog title={title}>
      <form className="sh-fill" onSubmit={submit}>
        <div className="sh-stack sh-scroll">{children}</div>
        <Fault error={error} />
        <footer className="sh-footer">
          <Button onClick={closeDialog}>{t('Cancel', '取消')}</Button>
          <Button type="submit" kind={danger ? 'danger' : 'primary'} disabled={disabled} busy={isBusy}>
            {action}
          </Button>
        </footer>
      </form>
    </Dialog>
  )
}
