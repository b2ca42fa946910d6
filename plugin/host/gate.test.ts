import { expect, test } from 'vitest'
import { decideBy } from './gate'

const access = {
  on: { catalog: true, load: true, menu: true },
  manual: { catalog: false, load: false, menu: true },
  'on-demand': { catalog: false, load: true, menu: true },
  off: { catalog: false, load: false, menu: false },
}
const table = {
  named: { forced: 'on', kept: null },
  others: { on: 'on-demand', manual: 'manual', off: 'off' },
  access,
  placeholderProviders: ['dsh-modes'],
}

function flags(name, use, [modelInvocable, userInvocable] = [true, true], provider = 'filesystem') {
  return Object.values(
    decideBy(table)({ name, provider, invocation: { modelInvocable, userInvocable } }, use).invocation,
  )
}

test('an on-demand skill is out of the catalog and can be loaded', () => {
  expect([flags('other', 'catalog'), flags('other', 'load'), flags('kept', 'catalog')]).toEqual([
    [false, true],
    [true, true],
    [true, true],
  ])
})

test('a skill named like a property of every object gets the default', () => {
  expect(flags('constructor', 'load')).toEqual([true, true])
})

test("a rule can force a skill on, but never another manager's placeholder", () => {
  expect([flags('forced', 'load', [false, false]), flags('forced', 'load', [false, false], 'dsh-modes')]).toEqual([
    [true, true],
    [false, false],
  ])
})
