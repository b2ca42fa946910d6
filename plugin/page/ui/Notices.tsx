import { CircleAlert, CircleCheck, X } from 'lucide-react'
import { Portal } from 'radix-ui'
import { type ReactNode, useEffect, useId, useState } from 'react'
import { notifyFailure, useNotice } from '../data/changes'
import { useText } from '../data/text'
import { ActionButton, Button } from './controls'
import { useShortcut } from './keyboard'

const HOLD_MS = 8000
const SHOWN_DETAILS = 4

const dismiss = (): void => useNotice.setState({ notice: null })

function UndoButton({ undo, isRedo }: { undo(): Promise<unknown>; isRedo?: boolean }): ReactNode {
  const t = useText()
  const id = useId()
  // Pressing it twice must not redo.
  useShortcut('mod+z', () => isRedo || document.getElementById(id)?.click())
  return (
    <ActionButton id={id} kind="link" action={() => undo().catch(notifyFailure)}>
      {isRedo ? t('Redo', '重做') : t('Undo', '撤销')}
    </ActionButton>
  )
}

/** The notice of the last change. One that has more to say stays until it is closed. */
export function Notices(): ReactNode {
  const t = useText()
  const notice = useNotice((state) => state.notice)
  const [heldId, hold] = useState<number>()
  useEffect(() => {
    if (!notice || notice.id === heldId || notice.isError || notice.details.length > 0) return
    const timer = setTimeout(dismiss, HOLD_MS)
    return () => clearTimeout(timer)
  }, [notice, heldId])
  const Icon = notice?.isError ? CircleAlert : CircleCheck
  return (
    <Portal.Root className="sh sh-notices" aria-live="polite">
      {notice && (
        <div
          className="sh-notice"
          role="status"
          onPointerEnter={() => hold(notice.id)}
          onPointerLeave={() => hold(undefined)}
          onFocus={() => hold(notice.id)}
        >
          <Icon size={16} className={notice.isError ? 'sh-error' : 'sh-success'} aria-hidden />
          <div className="sh-grow">
            {t(notice.message)}
            {notice.details.slice(0, SHOWN_DETAILS).map((detail) => (
              <div key={detail.en} className="sh-note">
                {t(detail)}
              </div>
            ))}
            {notice.details.length > SHOWN_DETAILS && (
              <div className="sh-note">+{notice.details.length - SHOWN_DETAILS}</div>
            )}
          </div>
          {notice.undo && <UndoButton undo={notice.undo} isRedo={notice.isOfUndo} />}
          <Button icon={X} label={t('Dismiss', '关闭提示')} onClick={dismiss} />
        </div>
      )}
    </Portal.Root>
  )
}
