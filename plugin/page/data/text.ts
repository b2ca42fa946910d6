// Every text is written in both languages where it is used, so neither can be forgotten.

import { createContext, useContext } from 'react'
import type { Text } from '../../api.generated'

export type Language = keyof Text

export interface Translate {
  (en: string, zh: string): string
  (text: Text): string
  language: Language
  number(value: number): string
  time(milliseconds: number): string
  date(milliseconds: number): string
  /** "1 skill", "2 skills". */
  count(value: number, noun: string, zh: string): string
}

export const LanguageContext = createContext<Language>('en')

export function translator(language: Language): Translate {
  const pick = (text: string | Text, zh = ''): string => (typeof text === 'string' ? { en: text, zh } : text)[language]
  const numbers = new Intl.NumberFormat(language)
  const times = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' })
  const dates = new Intl.DateTimeFormat(language, { dateStyle: 'medium' })
  return Object.assign(pick, {
    language,
    number: (value: number) => numbers.format(value),
    time: (milliseconds: number) => times.format(milliseconds),
    date: (milliseconds: number) => dates.format(milliseconds),
    count: (value: number, noun: string, zh: string) =>
      `${numbers.format(value)} ${pick(value === 1 ? noun : `${noun}s`, zh)}`,
  })
}

const translators = { en: translator('en'), zh: translator('zh') }

export function useText(): Translate {
  return translators[useContext(LanguageContext)]
}

/** For narrowing a list that is already on screen. */
export const mentions = (typed: string, ...texts: string[]): boolean =>
  texts.join(' ').toLowerCase().includes(typed.trim().toLowerCase())

/** 950, 14.2k, 480k. A count that is not in yet is an ellipsis. */
export function tokens(count: number | null): string {
  if (count === null) return '…'
  return count < 1000 ? String(count) : `${(count / 1000).toFixed(count < 100_000 ? 1 : 0)}k`
}

export function bytes(count: number): string {
  if (count < 1000) return `${count} B`
  return count < 1e6 ? `${(count / 1e3).toFixed(1)} kB` : `${(count / 1e6).toFixed(1)} MB`
}
