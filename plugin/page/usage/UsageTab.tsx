import './usage.css'
import { type ReactNode, useEffect, useState } from 'react'
import type { Overview, SkillUsage, Usage, UsageSort } from '../../api.generated'
import { queries, useRead } from '../data/api'
import { setStates } from '../data/changes'
import { useText } from '../data/text'
import { openSkill, usePageContext } from '../data/view'
import { stateName } from '../scopes/states'
import { Button, Segments, Tag } from '../ui/controls'
import { showDialog } from '../ui/Dialog'
import { Banner, Empty, Loaded } from '../ui/feedback'
import { Select } from '../ui/menus'
import { ItemList } from '../ui/VirtualList'
import { BudgetDialog } from './BudgetDialog'

const PERIODS = ['7', '30', '90', '365']

function Chart({ counts, large }: { counts: number[]; large?: boolean }): ReactNode {
  const t = useText()
  const most = Math.max(1, ...counts)
  return (
    <div
      className={large ? 'sh-chart sh-chart-large' : 'sh-chart'}
      role="img"
      aria-label={`${t('Loads over time', '加载次数随时间的变化')}: ${counts.join(' ')}`}
    >
      {counts.map((count, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a bar is its place in time
        <span key={index} title={String(count)} style={{ height: `${(count / most) * 100}%` }} />
      ))}
    </div>
  )
}

function UsageRow({ usage, overview }: { usage: SkillUsage; overview?: Overview }): ReactNode {
  const t = useText()
  const { id } = usage
  const modes = Object.entries(usage.byMode).map(
    ([mode, count]) =>
      `${t(overview?.modes.find((known) => known.id === mode)?.name ?? { en: mode || 'Headless', zh: mode || '无界面' })} ${count}`,
  )
  return (
    <div className="sh-row">
      <button type="button" className="sh-row-main" disabled={!id} onClick={() => id && openSkill(id)}>
        <span className="sh-inline">
          <strong className="sh-clip">{usage.name}</strong>
          {usage.state !== 'on' && <Tag>{usage.state ? stateName(t, usage.state) : t('Not installed', '未安装')}</Tag>}
        </span>
        <span className="sh-note sh-clip">
          {usage.last ? [t.time(usage.last), ...modes].join(' · ') : t('No load found', '未发现加载记录')}
        </span>
      </button>
      {usage.chart.length > 0 && <Chart counts={usage.chart} />}
      <span className="sh-figure">{usage.model}</span>
      <span className="sh-figure">{usage.user}</span>
      <span className="sh-figure sh-note">{usage.tokens}</span>
    </div>
  )
}

interface ReportProps {
  usage: Usage
  mode?: string
  overview?: Overview
  sort: UsageSort
  onSort(sort: UsageSort): void
}

function Report({ usage, mode, overview, sort, onSort }: ReportProps): ReactNode {
  const t = useText()
  const context = usePageContext()
  const { unused, unread, sessions } = usage
  const setUnused = (to: 'off' | 'on-demand') => (): unknown =>
    setStates({ names: unused, to, scope: mode ? { mode } : 'global', context })
  const actions = (
    <>
      <Button onClick={setUnused('on-demand')}>{t('Set on demand', '设为按需')}</Button>
      <Button onClick={setUnused('off')}>{t('Turn off', '关闭')}</Button>
    </>
  )
  if (sessions + unread === 0)
    return (
      <Empty
        title={t('No conversations in these days', '这段时间内没有对话')}
        note={t(
          "Loads are counted from DSH's own logs: names and times, never messages.",
          '加载次数来自 DSH 自己的日志：只读取名称和时间，不读取消息内容。',
        )}
      />
    )
  return (
    <>
      {unread > 0 && (
        <Banner tone="warn">
          {t(
            `${t.count(unread, 'log', '')} could not be read, so no skill is called unused.`,
            `有 ${unread} 份日志无法读取，因此不会把任何技能判为未使用。`,
          )}
        </Banner>
      )}
      {unused.length > 0 && (
        <Banner actions={actions}>
          {t(
            `In ${t.count(sessions, 'conversation', '')}, the catalog had ${t.count(unused.length, 'skill', '')} that nobody loaded.`,
            `在 ${t.number(sessions)} 个对话中，目录里有 ${t.number(unused.length)} 个技能从未被加载。`,
          )}
        </Banner>
      )}
      <div>
        <Chart counts={usage.chart} large />
        <div className="sh-axis sh-faint">
          <span>{t.date(usage.since)}</span>
          <span>
            {t.count(
              usage.chart.reduce((sum, count) => sum + count),
              'load',
              '次加载',
            )}
          </span>
          <span>{t('Today', '今天')}</span>
        </div>
      </div>
      <div className="sh-heading">
        <div className="sh-grow">
          <Select<UsageSort>
            quiet
            label={t('Sort', '排序')}
            value={sort}
            onChange={onSort}
            options={[
              { value: 'loads', label: t('Most used', '最常用') },
              { value: 'cost', label: t('Most tokens for their use', '相对开销最高') },
            ]}
          />
        </div>
        <span className="sh-figure">{t('Model', '模型')}</span>
        <span className="sh-figure">{t('/name', '/名称')}</span>
        <span className="sh-figure">{t('Tokens', 'Token')}</span>
      </div>
      <ItemList label={t('Usage', '使用情况')} items={usage.skills} rowHeight={62} identity={sort}>
        {(skill) => <UsageRow usage={skill} overview={overview} />}
      </ItemList>
    </>
  )
}

export function UsageTab({ overview }: { overview?: Overview }): ReactNode {
  const t = useText()
  const [days, setDays] = useState('30')
  const [mode, setMode] = useState<string>()
  const [sort, onSort] = useState<UsageSort>('loads')
  const query = useRead('usage', { days: Number(days), sort, context: { ...usePageContext(), mode } }, { smooth: true })
  // Conversations change nothing that is pushed, so an answer is not kept for the next visit.
  useEffect(() => () => queries.removeQueries({ queryKey: ['usage'] }), [])
  const modes =
    overview?.modes.filter(({ unavailable }) => !unavailable).map(({ id, name }) => ({ value: id, label: t(name) })) ??
    []
  return (
    <>
      <div className="sh-toolbar">
        <Segments
          label={t('Period', '时间范围')}
          value={days}
          onChange={setDays}
          options={PERIODS.map((period) => [period, t(`${period} days`, `${period} 天`)])}
        />
        <Select
          label={t('Mode', '模式')}
          value={mode}
          onChange={setMode}
          options={[{ value: undefined, label: t('All modes', '所有模式') }, ...modes]}
        />
        <span className="sh-grow" />
        <Button onClick={() => showDialog(<BudgetDialog />)}>
          {overview?.budget ? t(`Budget: ${overview.budget}…`, `预算：${overview.budget}…`) : t('Budget…', '预算…')}
        </Button>
      </div>
      <Loaded query={query}>{(usage) => <Report {...{ usage, mode, overview, sort, onSort }} />}</Loaded>
    </>
  )
}
