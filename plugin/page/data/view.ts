// What the user is looking at. It survives leaving the page, and a reload of the tab.

import { create } from 'zustand'
import { createJSONStorage, persist } from 'zustand/middleware'
import type { Context, Filter, SkillRef, Sort } from '../../api.generated'

export type Tab = 'library' | 'usage' | 'problems' | 'agents' | 'history' | 'trash'
export type Section = 'overview' | 'edit' | 'files' | 'versions' | 'review'

export interface View {
  tab: Tab
  filter: Filter
  sort: Sort
  /** A column for each mode, the global switch alone, or one mode. */
  columns: 'modes' | 'global' | `mode:${string}`
  project: string | null
  unfolded: string[]
  /** The id of the skill whose details are open. */
  open: string | null
  section: Section
  dismissed: string[]
}

const INITIAL: View = {
  tab: 'library',
  filter: {},
  sort: 'name',
  columns: 'modes',
  project: null,
  unfolded: [],
  open: null,
  section: 'overview',
  dismissed: [],
}

export const useView = create<View>()(
  persist(() => INITIAL, { name: 'skillhelm-view', storage: createJSONStorage(() => sessionStorage) }),
)

export const setView = (change: Partial<View>): void => void useView.setState(change)

export const setFilter = (change: Filter): void => setView({ filter: { ...useView.getState().filter, ...change } })

export const openSkill = (id: string, section: Section = 'overview'): void => setView({ open: id, section })

export function usePageContext(): Context {
  return { workspace: useView((view) => view.project) }
}

export function useSkillRef(id: string): SkillRef {
  return { path: id, context: usePageContext() }
}
