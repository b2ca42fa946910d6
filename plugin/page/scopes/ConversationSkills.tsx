import { ChevronDown, ShipWheel } from 'lucide-react'
import { Popover } from 'radix-ui'
import type { ReactNode } from 'react'
import { useRead } from '../data/api'
import { tokens, useText } from '../data/text'
import type { SlotProps } from '../dsh'
import { Button } from '../ui/controls'
import { ScopePanel } from './ScopePanel'

interface ConversationProps extends SlotProps {
  sessionId: string
  place: 'chip' | 'header'
  /** Keeps Send waiting while there is a reason. */
  holdSend(sessionId: string, reason?: string): void
}

/** The chip above a new conversation's composer, and the button in a running one's header. */
export function ConversationSkills({
  sessionId,
  place,
  holdSend,
  useProjection,
  useSessions,
}: ConversationProps): ReactNode {
  const t = useText()
  const mode = useProjection?.('agentPreset')
  const workspace = useSessions?.((sessions) => sessions.byId[sessionId]?.cwd)
  const context = { session: sessionId, mode, workspace }
  const { data } = useRead('list', { context, limit: 0 }, { smooth: true })
  const count = data && t.number(data.cost.available)
  const title = t('Skills for this conversation', '此对话的技能')
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button
          kind="quiet"
          className="sh-chip"
          data-place={place}
          icon={ShipWheel}
          aria-label={count ? `${title}: ${count}` : title}
        >
          <span className="sh-chip-words">{t('Skills', '技能')}</span>
          <span className="sh-number">{count}</span>
          {place === 'chip' && data && data.cost.inCatalog > 0 && (
            <span className="sh-faint sh-chip-words">
              · {tokens(data.cost.tokens)} token{t('s', '')}
            </span>
          )}
          {place === 'chip' && <ChevronDown size={13} className="sh-note sh-chip-words" aria-hidden />}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="sh sh-popover"
          aria-label={title}
          side={place === 'chip' ? 'top' : 'bottom'}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          onFocusOutside={(event) => {
            // DSH takes the focus to the composer each time Send stops waiting.
            event.preventDefault()
            const { relatedTarget } = event.detail.originalEvent
            if (relatedTarget instanceof HTMLElement) relatedTarget.focus()
          }}
          onInteractOutside={(event) =>
            event.target instanceof Element && event.target.closest('.sh-notice') && event.preventDefault()
          }
        >
          <ScopePanel
            scope={{ session: sessionId }}
            context={context}
            onSaving={(isSaving) =>
              holdSend(sessionId, isSaving ? t('Saving the choice of skills…', '正在保存技能选择…') : undefined)
            }
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
