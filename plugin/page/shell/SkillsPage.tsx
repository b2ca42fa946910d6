import './shell.css'
import { Download, Plus, RotateCw, Store } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { AgentsTab } from '../agents/AgentsTab'
import { call, reload, useRead } from '../data/api'
import { notifyFailure } from '../data/changes'
import { useText } from '../data/text'
import { setView, type Tab, usePageContext, useView } from '../data/view'
import { DetailPane } from '../details/DetailPane'
import type { SlotProps } from '../dsh'
import { NewSkillDialog } from '../editor/NewSkillDialog'
import { HistoryTab } from '../history/HistoryTab'
import { TrashTab } from '../history/TrashTab'
import { LibraryTab } from '../library/LibraryTab'
import { ProblemsTab } from '../problems/ProblemsTab'
import { ImportDialog } from '../sources/ImportDialog'
import { StoreDialog } from '../sources/StoreDialog'
import { takeDrop } from '../sources/upload'
import { Button } from '../ui/controls'
import { closeDialog, showDialog, useDialog } from '../ui/Dialog'
import { Tabs } from '../ui/Tabs'
import { UsageTab } from '../usage/UsageTab'
import { Banners } from './Banners'

export function SkillsPage({ useWorkspaces }: SlotProps): ReactNode {
  const t = useText()
  const context = usePageContext()
  const { workspace } = context
  const [tab, open, dialog] = [
    useView((view) => view.tab),
    useView((view) => view.open),
    useDialog((state) => state.dialog),
  ]
  const workspaces = useWorkspaces?.((state) => state.items) ?? []
  const { data: overview } = useRead('overview', { context }, { smooth: true })
  const isShown = overview !== undefined
  // Once the first rows are up: looking at every file again must not delay them.
  useEffect(() => void (isShown && call('refresh', { context: { workspace } }).catch(() => {})), [workspace, isShown])
  useEffect(() => closeDialog, [])

  const problems = overview ? overview.notLoaded + overview.missing : 0
  const tabs: [Tab, string][] = [
    ['library', t('Library', '技能库')],
    ['usage', t('Usage', '使用情况')],
    ['problems', `${t('Problems', '问题')}${problems > 0 ? ` (${problems})` : ''}`],
    ['agents', t('Agents', '智能体')],
    ['history', t('History', '历史')],
    ['trash', t('Trash', '回收站')],
  ]
  const counts = overview && [
    t.count(overview.skills, 'skill', '个技能'),
    ...(overview.notLoaded > 0 ? [t(`${overview.notLoaded} not loaded`, `${overview.notLoaded} 个未加载`)] : []),
  ]
  return (
    <section
      className="sh-page"
      aria-label={t('Skills', '技能')}
      {...takeDrop((dropped) => showDialog(<ImportDialog key={Date.now()} dropped={dropped} />))}
    >
      <div className="sh-column">
        <header className="sh-header">
          <div className="sh-grow">
            <h1>{t('Skills', '技能')}</h1>
            <p className="sh-note">{counts?.join(' · ') ?? '\u00a0'}</p>
          </div>
          <div className="sh-actions">
            <Button
              icon={RotateCw}
              label={t('Refresh', '刷新')}
              onClick={() => call('refresh', { context }).catch(notifyFailure).finally(reload)}
            />
            <Button icon={Store} onClick={() => showDialog(<StoreDialog />)}>
              {t('Store', '商店')}
            </Button>
            <Button icon={Download} onClick={() => showDialog(<ImportDialog />)}>
              {t('Import', '导入')}
            </Button>
            <Button kind="primary" icon={Plus} onClick={() => showDialog(<NewSkillDialog />)}>
              {t('New skill', '新建技能')}
            </Button>
          </div>
        </header>
        {overview && <Banners overview={overview} />}
        <Tabs
          label={t('Sections', '分区')}
          value={tab}
          tabs={tabs}
          onChange={(next) => setView({ tab: next, open: null })}
        >
          {tab === 'library' && <LibraryTab overview={overview} workspaces={workspaces.map(({ path }) => path)} />}
          {tab === 'usage' && <UsageTab overview={overview} />}
          {tab === 'problems' && <ProblemsTab />}
          {tab === 'agents' && <AgentsTab />}
          {tab === 'history' && <HistoryTab />}
          {tab === 'trash' && <TrashTab />}
        </Tabs>
      </div>
      {open && <DetailPane key={open} id={open} />}
      {dialog}
    </section>
  )
}
