// What needs the user's attention, gravest first.

import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Overview } from '../../api.generated'
import { Refusal } from '../../protocol'
import { MigrateDialog } from '../agents/MigrateDialog'
import { useRead } from '../data/api'
import { change, notifyFailure, saveInModeManager } from '../data/changes'
import { tokens, useText } from '../data/text'
import { setView, usePageContext, useView } from '../data/view'
import { ReleaseBanner } from '../settings/Release'
import { SyncBanner } from '../team/Sync'
import { Button } from '../ui/controls'
import { showDialog } from '../ui/Dialog'
import { Banner, Fault } from '../ui/feedback'
import { BudgetDialog } from '../usage/BudgetDialog'

/** A suggestion, which stays away for the rest of the tab's life once it is closed. */
function Offer({
  id,
  action,
  onAccept,
  children,
}: {
  id: string
  action: string
  onAccept(): void
  children: ReactNode
}): ReactNode {
  const t = useText()
  const dismissed = useView((view) => view.dismissed)
  const actions = (
    <>
      <Button onClick={onAccept}>{action}</Button>
      <Button icon={X} label={t('Not now', '暂不')} onClick={() => setView({ dismissed: [...dismissed, id] })} />
    </>
  )
  return dismissed.includes(id) ? null : <Banner actions={actions}>{children}</Banner>
}

function BudgetOffer({ budget }: { budget: number }): ReactNode {
  const t = useText()
  const { data } = useRead('budget.preview', { tokens: budget, context: usePageContext() })
  const [now, then] = [tokens(data?.without.tokens ?? null), tokens(data?.with.tokens ?? null)]
  return (
    <Offer id="budget" action={t('Set a budget…', '设置预算…')} onAccept={() => showDialog(<BudgetDialog />)}>
      {t(
        `The catalog adds ${now} tokens to every request. A budget cuts that to ${then}, with every skill still in reach.`,
        `技能目录会给每次请求增加 ${now} 个 token。设置预算可降至 ${then}，所有技能仍然可用。`,
      )}
    </Offer>
  )
}

export function Banners({ overview }: { overview: Overview }): ReactNode {
  const t = useText()
  const { data: health } = useRead('health', {})
  const { data: migration } = useRead('migrate.preview', {}, { once: true })
  const [blocking] = overview.blocking
  const { forModeManager: changes, suggestedBudget } = overview
  const handOver = (): unknown =>
    saveInModeManager(changes).then(() => change('mode-manager.handed-over', { changes }), notifyFailure)
  return (
    <>
      {[health?.gateFault, overview.startFault].map(
        (fault) => fault && <Fault key={fault.code} error={new Refusal(fault)} />,
      )}
      {health?.closedBecause && (
        <Banner tone="error">
          {t('Some conversations have no skills for now.', '部分对话暂时没有可用的技能。')}{' '}
          {t(health.closedBecause.message)}
        </Banner>
      )}
      {blocking && (
        <Banner
          tone="error"
          actions={<Button onClick={() => setView({ tab: 'problems' })}>{t('See problems', '查看问题')}</Button>}
        >
          <code>{blocking.path}</code> {t(blocking.message)}
        </Banner>
      )}
      <SyncBanner />
      <ReleaseBanner />
      {migration && migration.items.length > 0 && (
        <Offer id="migrate" action={t('Review…', '查看…')} onAccept={() => showDialog(<MigrateDialog />)}>
          {t('Settings from another skill manager can be moved in.', '发现其他技能管理器的设置，可以迁入。')}
        </Offer>
      )}
      {changes.length > 0 && (
        <Offer id="hand-over" action={t('Hand over', '移交')} onAccept={handOver}>
          {t(
            `Mode Manager is installed. Hand it ${t.count(changes.length, 'per-mode off rule', '')}, so that both pages agree.`,
            `已安装模式管理器。可将 ${changes.length} 条按模式关闭的规则移交给它，使两个页面保持一致。`,
          )}
        </Offer>
      )}
      {suggestedBudget !== null && <BudgetOffer budget={suggestedBudget} />}
    </>
  )
}
