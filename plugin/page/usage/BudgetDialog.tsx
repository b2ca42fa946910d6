import { type ReactNode, useState } from 'react'
import { useRead } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { usePageContext } from '../data/view'
import { Field, Line } from '../ui/controls'
import { Ask } from '../ui/Dialog'
import { Banner } from '../ui/feedback'
import { Select } from '../ui/menus'

export function BudgetDialog(): ReactNode {
  const t = useText()
  const context = usePageContext()
  const { data: overview } = useRead('overview', { context })
  const modes = overview?.modes.filter((mode) => !mode.unavailable) ?? []
  const [mode, setMode] = useState<string>()
  const [typed, setTyped] = useState<string>()
  const saved = mode ? modes.find(({ id }) => id === mode)?.budget : overview?.budget
  const text = typed ?? String(saved ?? overview?.suggestedBudget ?? '')
  const isValid = /^\d{0,8}$/.test(text)
  const tokens = text && isValid ? Number(text) : null
  const { data: saving } = useRead(
    'budget.preview',
    { tokens: tokens ?? 0, context: { ...context, mode } },
    { enabled: tokens !== null, smooth: true },
  )
  const [before, after] = [t.number(saving?.without.tokens ?? 0), t.number(saving?.with.tokens ?? 0)]
  return (
    <Ask
      title={t('Catalog budget', '目录预算')}
      action={t('Save', '保存')}
      disabled={!isValid}
      onConfirm={() => commit('budget.set', { tokens, mode })}
    >
      <p className="sh-note">
        {t(
          "The most used skills, a project's own, and those that you set to On stay in the catalog. The rest go on demand: the model finds them by searching.",
          '最常用的技能、项目自带的技能以及你手动设为开启的技能会留在目录中；其余改为按需，由模型通过搜索找到。',
        )}
      </p>
      <Line title={t('Applies to', '适用范围')}>
        <Select
          label={t('Applies to', '适用范围')}
          value={mode}
          options={[
            { value: undefined, label: t('Every mode', '所有模式') },
            ...modes.map(({ id, name }) => ({ value: id, label: t(name) })),
          ]}
          onChange={(next) => [setMode(next), setTyped(undefined)]}
        />
      </Line>
      <Field
        label={t('Tokens', 'Token 数')}
        inputMode="numeric"
        hint={t('Leave it empty for no budget.', '留空表示不设预算。')}
        error={isValid ? undefined : t('A whole number, please.', '请输入整数。')}
        value={text}
        onChange={setTyped}
      />
      {saving && tokens !== null && (
        <Banner tone={saving.with.overBudget ? 'warn' : 'info'}>
          {t(
            `${before} → ${after} tokens a request: ${t.number(saving.with.inCatalog)} in the catalog, ${t.number(saving.with.onDemand)} on demand.`,
            `每次请求 ${before} → ${after} 个 token：${t.number(saving.with.inCatalog)} 个留在目录中，${t.number(saving.with.onDemand)} 个按需。`,
          )}
          {saving.with.overBudget &&
            t(' The skills that you set yourself exceed it.', '仅你手动设定的技能就已超出预算。')}
        </Banner>
      )}
    </Ask>
  )
}
