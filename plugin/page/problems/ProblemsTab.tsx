import { type ReactNode, useState } from 'react'
import type { MissingSkill, ProblemReport } from '../../api.generated'
import { useRead } from '../data/api'
import { change, commit } from '../data/changes'
import { useText } from '../data/text'
import { openSkill, usePageContext } from '../data/view'
import { Button, Line, Segments, Tag } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Hunks } from '../ui/Diff'
import { Empty, Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'

/** More diffs than anyone reads; the rest are repaired all the same. */
const SHOWN_REPAIRS = 200

function RepairDialog({ paths }: { paths: string[] }): ReactNode {
  const t = useText()
  const request = { paths, context: usePageContext() }
  const query = useRead('doctor.fix', request, { once: true, dryRun: true })
  return (
    <Ask
      title={t(`Repair ${t.count(paths.length, 'problem', '')}`, `修复 ${paths.length} 个问题`)}
      action={t('Repair', '修复')}
      disabled={!query.data}
      onConfirm={() => commit('doctor.fix', request)}
    >
      <Loaded query={query}>
        {({ repairs }) =>
          repairs.slice(0, SHOWN_REPAIRS).map(({ path, action, diff }) => (
            <div key={path} className="sh-stack sh-tight">
              <code>{path}</code>
              <span className="sh-note">{t(action)}</span>
              {diff && <Hunks hunks={diff.hunks} />}
            </div>
          ))
        }
      </Loaded>
    </Ask>
  )
}

function Reports({ reports, empty }: { reports: ProblemReport[]; empty: string }): ReactNode {
  const t = useText()
  if (reports.length === 0) return <Empty title={empty} />
  return (
    <ItemList label={t('Problems', '问题')} items={reports} rowHeight={60}>
      {({ path, line, message, fixable, blocking, skill }) => (
        <Line
          title={
            <>
              {t(message)} {blocking && <Tag tone="error">{t('Blocks every skill', '影响所有技能')}</Tag>}
            </>
          }
          note={<code>{line ? `${path}:${line}` : path}</code>}
        >
          {skill && <Button onClick={() => openSkill(skill, 'edit')}>{t('Edit', '编辑')}</Button>}
          {fixable && (
            <Button onClick={() => showDialog(<RepairDialog paths={[path]} />)}>{t('Repair…', '修复…')}</Button>
          )}
        </Line>
      )}
    </ItemList>
  )
}

function Missing({ skills }: { skills: MissingSkill[] }): ReactNode {
  const t = useText()
  const context = usePageContext()
  if (skills.length === 0) return <Empty title={t('Every rule has its skill', '所有规则都有对应的技能')} />
  return (
    <ItemList label={t('Missing skills', '缺失的技能')} items={skills} rowHeight={60}>
      {({ name, rules }) => (
        <Line
          title={
            <>
              {name} <Tag tone="warn">{t('Missing', '已缺失')}</Tag>
            </>
          }
          note={rules.map((rule) => t(rule)).join(' ')}
        >
          <Button onClick={() => change('missing.clear', { names: [name], context })}>
            {t('Clear its rules', '清除其规则')}
          </Button>
        </Line>
      )}
    </ItemList>
  )
}

export function ProblemsTab(): ReactNode {
  const t = useText()
  const context = usePageContext()
  const diagnosis = useRead('doctor', { context, skipWarnings: true })
  const withWarnings = useRead('doctor', { context }, { enabled: diagnosis.isSuccess })
  const warnings = withWarnings.data?.warnings
  const missing = useRead('missing.list', { context }).data ?? []
  const [chosen, setKind] = useState<'problems' | 'warnings' | 'missing'>()
  return (
    <Loaded query={diagnosis}>
      {({ problems }) => {
        const kind = chosen ?? (problems.length === 0 && missing.length > 0 ? 'missing' : 'problems')
        const fixable = problems.filter((problem) => problem.fixable).map(({ path }) => path)
        return (
          <>
            <div className="sh-toolbar">
              <Segments
                label={t('Kind', '类别')}
                value={kind}
                onChange={setKind}
                options={[
                  ['problems', `${t('Not loaded', '未加载')} ${t.number(problems.length)}`],
                  ['warnings', `${t('Warnings', '警告')} ${warnings ? t.number(warnings.length) : '…'}`],
                  ['missing', `${t('Missing', '已缺失')} ${t.number(missing.length)}`],
                ]}
              />
              <span className="sh-grow" />
              {kind === 'problems' && fixable.length > 0 && (
                <Button onClick={() => showDialog(<RepairDialog paths={fixable} />)}>
                  {t(`Repair all ${fixable.length}…`, `全部修复（${fixable.length}）…`)}
                </Button>
              )}
              {kind === 'missing' && missing.length > 0 && (
                <Button onClick={() => change('missing.clear', { context })}>{t('Clear all', '全部清除')}</Button>
              )}
            </div>
            {kind === 'problems' && (
              <Reports reports={problems} empty={t('DSH loads every skill', 'DSH 已加载所有技能')} />
            )}
            {kind === 'warnings' && (
              <Loaded query={withWarnings}>
                {(all) => <Reports reports={all.warnings} empty={t('No warnings', '没有警告')} />}
              </Loaded>
            )}
            {kind === 'missing' && <Missing skills={missing} />}
          </>
        )
      }}
    </Loaded>
  )
}
