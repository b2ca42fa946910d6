import { useQueries } from '@tanstack/react-query'
import { useState } from 'react'
import type { Item, List, Listing } from '../../api.generated'
import { queries, reading, useRead } from './api'

/** A window's height of the library's rows, so that the first screen is one answer and no more. */
const PAGE = Math.max(10, Math.ceil(window.innerHeight / 60))

export interface WindowedList {
  /** The first page, which also has the totals. */
  listing?: Listing
  error: Error | null
  itemAt(index: number): Item | undefined
  /** Call it with the range on screen. */
  show(first: number, last: number): void
}

const pageOf = (request: List, number: number): List => ({ ...request, offset: number * PAGE, limit: PAGE })

/** Asks for a list's first page ahead of the drawing that needs it. */
export const prefetchList = (request: List): Promise<void> => queries.prefetchQuery(reading('list', pageOf(request, 0)))

/** A list of any length, of which only the pages on screen are asked for. */
export function useWindowedList(request: List): WindowedList {
  const [[from, to], setPages] = useState([0, 0])
  const first = useRead('list', pageOf(request, 0), { smooth: true })
  const numbers = Array.from({ length: to - from + 1 }, (_, index) => from + index).filter((number) => number > 0)
  const later = useQueries({ queries: numbers.map((number) => reading('list', pageOf(request, number))) })
  return {
    listing: first.data,
    error: first.error,
    itemAt(index) {
      const number = Math.floor(index / PAGE)
      return (number === 0 ? first : later[numbers.indexOf(number)])?.data?.items[index % PAGE]
    },
    show(firstIndex, lastIndex) {
      const [start, end] = [Math.floor(firstIndex / PAGE), Math.floor((lastIndex + PAGE / 8) / PAGE)]
      if (start !== from || end !== to) setPages([start, end])
    },
  }
}
