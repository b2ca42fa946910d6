import type { ReactNode } from 'react'
import type { Failure, Form } from '../../api.generated'
import { useText } from '../data/text'
import { Checkbox, Field } from '../ui/controls'

interface SkillFormProps {
  form: Form
  fault?: Failure | null
  onChange(form: Form): void
}

export function SkillForm({ form, fault, onChange }: SkillFormProps): ReactNode {
  const t = useText()
  const errorOf = (...codes: string[]): string | undefined =>
    fault && codes.includes(fault.code) ? `${t(fault.message)} ${fault.hint ? t(fault.hint) : ''}` : undefined
  const bind = (
    key: 'name' | 'description' | 'whenToUse' | 'instructions',
  ): { value: string; onChange(value: string): void } => ({
    value: form[key],
    onChange: (value) => onChange({ ...form, [key]: value }),
  })
  return (
    <>
      <Field
        label={t('Name', '名称')}
        hint={t('Lowercase letters, digits and hyphens.', '只能包含小写字母、数字和连字符。')}
        error={form.name ? errorOf('invalid-name', 'name-taken', 'form-unsuitable') : undefined}
        {...bind('name')}
      />
      <Field
        label={t('Description', '描述')}
        hint={t('What it does. The model chooses by this.', '它的用途。模型依据描述来选择技能。')}
        rows={2}
        {...bind('description')}
      />
      <Field label={t('When to use (optional)', '使用时机（可选）')} {...bind('whenToUse')} />
      <Field
        label={t('Instructions', '指令')}
        hint={t(
          'In Markdown: what the model does once it has loaded the skill.',
          '使用 Markdown：模型加载技能后要执行的内容。',
        )}
        rows={8}
        {...bind('instructions')}
      />
      <div className="sh-actions">
        <Checkbox checked={form.modelInvocable} onChange={(modelInvocable) => onChange({ ...form, modelInvocable })}>
          {t('The model may use it', '模型可以使用')}
        </Checkbox>
        <Checkbox checked={form.userInvocable} onChange={(userInvocable) => onChange({ ...form, userInvocable })}>
          {t('Show in the / menu', '显示在 / 菜单中')}
        </Checkbox>
      </div>
    </>
  )
}
