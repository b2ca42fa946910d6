import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { tokens, translator } from './text'

test('counts and token figures read well in both languages', () => {
  const [en, zh] = [translator('en'), translator('zh')]
  expect([en.count(1, 'skill', '个技能'), en.count(1200, 'skill', '个技能'), zh.count(2, 'skill', '个技能')]).toEqual([
    '1 skill',
    '1,200 skills',
    '2 个技能',
  ])
  expect([null, 950, 14_240, 487_670].map(tokens)).toEqual(['…', '950', '14.2k', '488k'])
})

test('no English sentence stands where the Chinese should', () => {
  const page = new URL('..', import.meta.url)
  const sources = readdirSync(page, { recursive: true }).filter((file) => file.endsWith('.tsx'))
  const pairs = sources.flatMap((file) => [
    ...readFileSync(new URL(file, page), 'utf8').matchAll(/\bt\(\s*'([^']* [^']+)',\s*'([^']*)'/g),
  ])
  expect(pairs.length).toBeGreaterThan(100)
  expect(pairs.filter(([, , zh]) => !/\p{Script=Han}|，/u.test(zh)).map(([, en]) => en)).toEqual([])
})
