// Unsaved edits, which outlive the page and the tab.

import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Form } from '../../api.generated'

export interface Draft {
  /** The file when editing began, and its hash. */
  base: string
  hash: string | null
  text: string
  /** Edits made in the form, which apply on top of `text`. */
  form?: Form
}

/** By the skill's id, then by file. */
export const useDrafts = create<Record<string, Record<string, Draft> | undefined>>()(
  persist(() => ({}), { name: 'skillhelm-drafts' }),
)

export function setDraft(id: string, file: string, draft: Draft | undefined): void {
  const { [file]: _, ...others } = useDrafts.getState()[id] ?? {}
  const files = draft ? { ...others, [file]: draft } : others
  useDrafts.setState({ [id]: Object.keys(files).length > 0 ? files : undefined })
}
