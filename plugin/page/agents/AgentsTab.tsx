import type { ReactNode } from 'react'
import { useRead } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { ImportDialog } from '../sources/ImportDialog'
import { Button, Line, Tag } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Empty, Loaded } from '../ui/feedback'
import { AudienceDialog, Effects } from './AudienceDialog'
import { MigrateDialog } from './MigrateDialog'

function MendDialog(): ReactNode {
  const t = useText()
  const query = useRead('agents.mend', {}, { once: true, dryRun: true })
  return (
    <Ask
      title={t('Mend the links', '修复链接')}
      action={t('Mend', '修复')}
      disabled={!query.data?.changed}
      onConfirm={() => commit('agents.mend', {})}
    >
      <Effects query={query} />
    </Ask>
  )
}

export function AgentsTab(): ReactNode {
  const t = useText()
  const query = useRead('agents.list', {})
  return (
    <Loaded query={query}>
      {({ agents, shared, dshOnly, sharedRoot }) => (
        <>
          <p className="sh-note">
            {t(
              `${t.count(shared, 'skill', '')} shared from ${sharedRoot}, ${dshOnly} DSH only. Switches govern DSH only.`,
              `${shared} 个技能通过 ${sharedRoot} 共享，${dshOnly} 个仅 DSH 使用。开关只对 DSH 生效。`,
            )}
          </p>
          <div className="sh-toolbar">
            <Button
              disabled={dshOnly === 0}
              onClick={() => showDialog(<AudienceDialog skills={{ matching: { source: 'user-dsh' } }} allAgents />)}
            >
              {t('Share all…', '全部共享…')}
            </Button>
            <Button
              disabled={!agents.some((agent) => agent.missingLinks + agent.deadLinks > 0)}
              onClick={() => showDialog(<MendDialog />)}
            >
              {t('Mend the links…', '修复链接…')}
            </Button>
            <Button onClick={() => showDialog(<MigrateDialog />)}>
              {t('Move in from other managers…', '从其他管理器迁入…')}
            </Button>
          </div>
          <div className="sh-scroll">
            {agents.length === 0 && (
              <Empty
                title={t('No other agent tool was found', '未发现其他智能体工具')}
                note={t(
                  'Claude Code, Codex, Cursor and many others are found by their folders.',
                  '会根据文件夹识别 Claude Code、Codex、Cursor 等工具。',
                )}
              />
            )}
            {agents.map((agent) => {
              const title = (
                <>
                  <strong>{agent.name}</strong>
                  {agent.readsShared && <Tag>{t('Reads the shared folder', '直接读取共享文件夹')}</Tag>}
                  {agent.missingLinks > 0 && (
                    <Tag tone="warn">{t.count(agent.missingLinks, 'missing link', '个缺失链接')}</Tag>
                  )}
                  {agent.deadLinks > 0 && <Tag tone="warn">{t.count(agent.deadLinks, 'dead link', '个失效链接')}</Tag>}
                </>
              )
              return (
                <Line key={agent.name} title={title} note={agent.folder}>
                  <span className="sh-note">
                    {t(
                      `${agent.shared} shared · ${agent.own} of its own`,
                      `可用共享 ${agent.shared} 个 · 自有 ${agent.own} 个`,
                    )}
                  </span>
                  {agent.own > 0 && (
                    <Button onClick={() => showDialog(<ImportDialog folder={agent.folder} />)}>
                      {t('Import…', '导入…')}
                    </Button>
                  )}
                </Line>
              )
            })}
          </div>
        </>
      )}
    </Loaded>
  )
}
