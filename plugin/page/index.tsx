// The page's entry: what goes into which of DSH's slots.

import './ui/ui.css'
import { ShipWheel } from 'lucide-react'
import type { ComponentType, ReactNode } from 'react'
import { followPushes } from './data/pushes'
import type { Context, SlotOptions, SlotProps } from './dsh'
import { ConversationSkills } from './scopes/ConversationSkills'
import { SettingsSection } from './settings/SettingsSection'
import { Frame } from './shell/Frame'
import { SkillsPage } from './shell/SkillsPage'
import { Notices } from './ui/Notices'

export const inject = ['slots', 'locale', 'layout']

const ID = 'skillhelm'

function Icon({ size }: SlotProps): ReactNode {
  return <ShipWheel size={size} strokeWidth={1.5} aria-hidden />
}

/** If this threw, DSH would show nothing but the error. */
export function apply(ctx: Context): void {
  try {
    ctx.effect(() =>
      ctx.locale.register(ID, { en: { language: 'en', title: 'Skills' }, zh: { language: 'zh', title: '技能' } }),
    )
    const label = (): string => ctx.locale.bind(ID)('title')
    const add = (options: SlotOptions, view: ComponentType<SlotProps>): void =>
      ctx.slots.inject(options.name, () => ctx.slots.register({ locale: ID, ...options }, view))
    const addFramed = (options: SlotOptions, draw: (props: SlotProps) => ReactNode): void =>
      add(options, (props) => <Frame language={props.t('language')}>{draw(props)}</Frame>)
    const holdSend = (id: string, reason?: string): void =>
      ctx.get('conversation')?.blocks?.set(id, reason ? { reason } : undefined)
    const conversation = (place: 'chip' | 'header') => (props: SlotProps) =>
      props.sessionId && (
        <ConversationSkills
          key={props.sessionId}
          {...props}
          sessionId={props.sessionId}
          place={place}
          holdSend={holdSend}
        />
      )

    add({ name: 'sidebar.panellist', id: ID, order: 5, label }, Icon)
    addFramed({ name: 'main', key: ID }, (props) => <SkillsPage {...props} />)
    addFramed({ name: 'settings.section', id: ID, order: 25, label }, (props) => (
      <SettingsSection {...props} openPage={() => ctx.layout.selectPanel(ID)} />
    ))
    addFramed({ name: 'conversation.hero.options', id: ID }, conversation('chip'))
    addFramed({ name: 'conversation.session.header.utilities', id: ID }, conversation('header'))
    addFramed({ name: 'shell.overlay', id: ID }, () => <Notices />)
    followPushes(ctx)
  } catch (error) {
    console.error('skillhelm:', error)
  }
}
