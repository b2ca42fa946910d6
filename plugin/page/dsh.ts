// The parts of DSH's web interface that the page uses. DSH publishes no types for this version.

import type { ComponentType } from 'react'
import type { List, Listing } from '../api.generated'
import type { Push } from '../protocol'

interface Sessions {
  byId: Record<string, { cwd?: string } | undefined>
}

/** What DSH hands to a component in one of its slots. */
export interface SlotProps {
  t(key: 'language'): string
  size?: number
  sessionId?: string
  close?(): void
  useProjection?(name: 'agentPreset'): string | null | undefined
  useSessions?<T>(select: (sessions: Sessions) => T): T
  useWorkspaces?<T>(select: (workspaces: { items: { path: string }[] }) => T): T
}

export interface SlotOptions {
  name: string
  id?: string
  key?: string
  order?: number
  label?(): string
}

export interface Context {
  slots: {
    inject(name: string, register: () => unknown): void
    register(options: SlotOptions & { locale: string }, view: ComponentType<SlotProps>): unknown
  }
  locale: {
    register(namespace: string, texts: Record<string, Record<string, string>>): () => void
    bind(namespace: string): (key: string) => string
  }
  layout: { selectPanel(id: string | null): void }
  remote: {
    $mount(descriptors: object): unknown
    skillhelmFeed: { watch(signal: AbortSignal): AsyncIterable<Push>; list(request: List): AsyncIterable<Listing> }
  }
  get(name: 'conversation'): { blocks?: { set(id: string, block: { reason: string } | undefined): void } } | undefined
  inject(names: string[], use: (context: Context) => void): void
  effect(start: () => () => void): void
}

declare global {
  /** DSH's loader, which the bundle's wrapper supplies. */
  const hostRequire: { async<Module>(path: string): Promise<Module> }
}
