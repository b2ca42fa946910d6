// Keeping the keyboard's place, and shortcuts.

import { type KeyboardEvent as KeyEvent, useEffect } from 'react'

const CONTROLS = 'button:enabled, input:enabled'

const isTyping = (target: Element): boolean =>
  target.closest('input:not([type=checkbox]), textarea, [contenteditable]') !== null

const pane = (): HTMLElement | null => document.querySelector('.sh-pane')

/** Returns the function that puts the focus back: where it is now or, if that has gone by then, somewhere near. */
export function rememberFocus(): () => void {
  const menuButton = document.activeElement?.closest('[role=menu]')?.getAttribute('aria-labelledby')
  const [origin, paneBefore] = [menuButton ? document.getElementById(menuButton) : document.activeElement, pane()]
  return () => {
    const newPane = pane() === paneBefore ? null : pane()
    const places = [newPane, origin, pane(), document.querySelector('.sh-page [role=tabpanel]')]
    places.find((place): place is HTMLElement => place instanceof HTMLElement && place.isConnected)?.focus()
  }
}

/** Up and Down go to the same control in the next row. */
export function moveBetweenRows(event: KeyEvent): void {
  const target = event.target as HTMLElement
  const row = target.closest('li[data-index]')
  if (!row || event.defaultPrevented || isTyping(target) || !['ArrowUp', 'ArrowDown'].includes(event.key)) return
  const next = event.key === 'ArrowUp' ? row.previousElementSibling : row.nextElementSibling
  const [controls, column] = [
    [...(next?.querySelectorAll<HTMLElement>(CONTROLS) ?? [])],
    [...row.querySelectorAll(CONTROLS)].indexOf(target),
  ]
  controls.at(Math.min(column, controls.length - 1))?.focus()
  event.preventDefault()
}

/** A key that works wherever the user is not typing, except in the rest of DSH. `mod+` is Ctrl or Cmd. */
export function useShortcut(keys: '/' | 'mod+z', act: () => void): void {
  useEffect(() => {
    function listen(event: KeyboardEvent): void {
      const target = event.target as Element
      const pressed = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.key}`
      if (pressed !== keys || event.repeat || isTyping(target) || !(target === document.body || target.closest('.sh')))
        return
      event.preventDefault()
      act()
    }
    window.addEventListener('keydown', listen)
    return () => window.removeEventListener('keydown', listen)
  })
}
