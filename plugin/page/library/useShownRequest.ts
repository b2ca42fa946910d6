import { useEffect, useState } from 'react'
import { flushSync } from 'react-dom'
import type { Context, Filter, Scope, Sort } from '../../api.generated'
import { prefetchList } from '../data/useWindowedList'
import { useView, type View } from '../data/view'

export interface LibraryRequest {
  context: Context
  scope: Scope
  filter: Filter
  sort: Sort
  perMode: boolean
}

function requestFor({ filter, unfolded, sort, columns, project }: View): LibraryRequest {
  const mode = columns.startsWith('mode:') ? columns.slice('mode:'.length) : undefined
  const scope = mode ? { mode } : 'global'
  return {
    context: { workspace: project, mode },
    scope,
    filter: { ...filter, unfolded },
    sort,
    perMode: columns === 'modes',
  }
}

/**
 * What the list on screen answers. It follows the view once the new rows are in, so a keystroke draws only its box,
 * and a bulk change never takes a filter whose rows the user has not seen.
 */
export function useShownRequest(): LibraryRequest {
  const [shown, setShown] = useState(() => requestFor(useView.getState()))
  useEffect(() => {
    let [asked, answered] = [0, 0]
    return useView.subscribe(async (view, old) => {
      const request = requestFor(view)
      if (JSON.stringify(request) === JSON.stringify(requestFor(old))) return
      const turn = ++asked
      await prefetchList(request)
      if (turn < answered) return
      answered = turn
      flushSync(() => setShown(request))
    })
  }, [])
  return shown
}
