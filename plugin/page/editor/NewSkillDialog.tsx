import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Destination, Form } from '../../api.generated'
import { useRead } from '../data/api'
import { commit } from '../data/changes'
import { useText } from '../data/text'
import { useSettled } from '../data/useSettled'
import { openSkill, setView, usePageContext } from '../data/view'
import { Checkbox, Line } from '../ui/controls'
import { Ask } from '../ui/Dialog'
import { DestinationSelect } from './DestinationSelect'
import { SkillForm } from './SkillForm'

const BLANK: Form = {
  name: '',
  description: '',
  whenToUse: '',
  instructions: '',
  modelInvocable: true,
  userInvocable: true,
}

/** Kept, so that closing the dialog by accident loses nothing. */
const useNewSkill = create<Form>()(persist(() => BLANK, { name: 'skillhelm-new-skill' }))

export function NewSkillDialog(): ReactNode {
  const t = useText()
  const context = usePageContext()
  const form = useNewSkill()
  const [destination, setDestination] = useState<Destination>('dsh')
  const [offIn, setOffIn] = useState<string[]>([])
  const modes = useRead('overview', { context }).data?.modes.filter((mode) => !mode.unavailable) ?? []
  const { data: checked } = useRead(
    'draft.check',
    { form: useSettled(form, 120), place: { destination, context } },
    { smooth: true, once: true },
  )
  async function createSkill(): Promise<void> {
    const { id } = await commit('create', {
      form,
      destination,
      context,
      modes: modes.map((mode) => mode.id).filter((id) => !offIn.includes(id)),
    })
    useNewSkill.setState(BLANK)
    setView({ tab: 'library' })
    openSkill(id, form.instructions ? 'overview' : 'edit')
  }
  return (
    <Ask
      title={t('New skill', '新建技能')}
      action={t('Create', '创建')}
      disabled={!form.name || !form.description.trim()}
      onConfirm={createSkill}
    >
      <SkillForm form={form} fault={checked?.formFault} onChange={(next) => useNewSkill.setState(next)} />
      <div>
        <Line title={t('Who uses it', '使用者')}>
          <DestinationSelect value={destination} onChange={setDestination} />
        </Line>
        <Line title={t('Starts on in', '初始开启的模式')}>
          {modes.map(({ id, name }) => (
            <Checkbox
              key={id}
              checked={!offIn.includes(id)}
              onChange={(isOn) => setOffIn(isOn ? offIn.filter((other) => other !== id) : [...offIn, id])}
            >
              {t(name)}
            </Checkbox>
          ))}
        </Line>
      </div>
    </Ask>
  )
}
