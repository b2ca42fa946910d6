import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useRef } from 'react'
import { moveBetweenRows } from './keyboard'

interface VirtualListProps {
  label: string
  count: number
  /** A guess; rows are measured. */
  rowHeight: number
  /** When this changes, the list is another one and starts from its top. */
  identity?: string
  onRange?(first: number, last: number): void
  children(index: number): ReactNode
}

export function VirtualList({ label, count, rowHeight, identity, onRange, children }: VirtualListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 2,
  })
  const items = virtualizer.getVirtualItems()
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? 0]
  useEffect(() => void onRange?.(first, last))
  useEffect(() => {
    // Scrolling lays the page out, even where there is nothing to scroll.
    if (identity !== undefined && virtualizer.scrollOffset) virtualizer.scrollToOffset(0)
  }, [identity, virtualizer])
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a list without controls must still scroll by keyboard
    <section ref={scroller} className="sh-list" aria-label={label} tabIndex={0} onKeyDown={moveBetweenRows}>
      <ul style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => (
          <li
            key={index}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ transform: `translateY(${start}px)` }}
          >
            {children(index) ?? <div style={{ height: rowHeight }} />}
          </li>
        ))}
      </ul>
    </section>
  )
}

/** The same for items that are all at hand. */
export function ItemList<T>({
  items,
  children,
  ...rest
}: Omit<VirtualListProps, 'count' | 'children'> & { items: T[]; children(item: T): ReactNode }): ReactNode {
  return (
    <VirtualList count={items.length} {...rest}>
      {(index) => items[index] && children(items[index])}
    </VirtualList>
  )
}
