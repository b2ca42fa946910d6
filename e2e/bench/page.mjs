// Timed inside the browser, from an event to the frame that shows its result.

import path from 'node:path'
import { launch, openTab } from '../support/browser.mjs'
import { report, sampled } from './measure.mjs'

/** Clicks `locator`, or types `text` into it, and waits for a `selector` whose text has `wanted`. */
const act = (locator, selector, wanted = '', text = null) =>
  locator.evaluate(
    (element, [selector, wanted, text]) =>
      new Promise((resolve, reject) => {
        const start = performance.now()
        const watcher = new MutationObserver(() => {
          if (![...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(wanted))) return
          watcher.disconnect()
          requestAnimationFrame(() => resolve(performance.now() - start))
        })
        watcher.observe(document.body, { subtree: true, childList: true, characterData: true })
        setTimeout(() => reject(new Error(`${selector} did not show ${wanted}`)), 60_000)
        // Tabs act when the button goes down.
        if (element.role === 'tab') return element.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }))
        if (text === null) return element.click()
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(element, text)
        element.dispatchEvent(new Event('input', { bubbles: true }))
      }),
    [selector, wanted, text],
  )

const QUERIES =
  `database migration, deploy, test report, image, review code, email, chart, invoice, security audit, schema,
research, calendar event, pipeline, workflow template, api`.split(/,\s/)

export async function inBrowser(dsh, actions) {
  const browser = await launch()
  try {
    const tab = await openTab(browser, dsh, { guard: false })
    tab.rest = () => tab.waitForTimeout(700)
    /** `before` gets the page ready, untimed, and `sample` acts on it once it is at rest. */
    tab.time = async (what, count, sample, before) => {
      const rested = async (index) => {
        await before?.(index)
        await tab.rest()
        return sample(index)
      }
      report(`page: ${what}`, await sampled(count, rested))
    }
    await actions(tab, dsh)
  } finally {
    await browser.close()
  }
}

const choice = (tab, text) => tab.locator('.sh-choice').filter({ hasText: text }).first()
const tabNamed = (tab, name) => tab.getByRole('tab', { name }).first()

/** Actions that change no skill file, so DSH is quiet meanwhile. */
export async function quietActions(tab, dsh) {
  await dsh.api('set', { names: ['a-probe'], to: 'off' })
  await tab.locator('.sh-chip').waitFor()
  await tab.waitForTimeout(3000)
  await tab.time('chip to first rows', 1, () => act(tab.locator('.sh-chip'), '.sh-scope-row'))
  const reload = async () => {
    await tab.reload()
    await tab.button('Skills').waitFor()
    await tab.waitForTimeout(1500)
  }
  await tab.time('open to first rows', 5, () => act(tab.button('Skills'), '.sh-row'), reload)
  await tab.waitForTimeout(3000)
  const search = tab.getByRole('searchbox')
  const probe = tab.getByRole('switch', { name: 'a-probe: Standard' })
  await tab.time('switch shown and saved', 9, (index) =>
    act(probe, '.sh-notice', index % 2 ? 'Turned off' : 'Turned on'),
  )
  await tab.time(
    'undo',
    3,
    () => act(tab.button('Undo'), '.sh-notice', 'Undid'),
    () => probe.click(),
  )

  // From the whole list, rows are filled again; from one row, they have to be made.
  for (const [what, start] of Object.entries({
    'search shown': '',
    'search shown, after a list of one row': 'a-probe',
  })) {
    let first
    const prepare = async (index) => {
      first = (await dsh.api('list', { filter: { text: QUERIES[index] }, limit: 1 })).items[0]
      await search.fill(start)
    }
    // The space makes each a query that the page has no answer to yet.
    const find = (index) => act(search, 'li:first-child .sh-row strong', first.name, QUERIES[index] + (start && ' '))
    await tab.time(what, QUERIES.length, find, prepare)
  }
  await search.fill('')
  const bulk = (index) =>
    act(choice(tab, index ? 'Back to default' : 'Turn all off'), '.sh-notice', index ? 'Removed' : 'skills')
  await tab.time('switch all', 2, bulk, () => tab.getByRole('button', { name: /shown$/ }).click())
  const { items } = await dsh.api('list', { sort: 'body-tokens', limit: 1 })
  await tab.time(
    'sort',
    1,
    () => act(choice(tab, 'Instruction'), 'li:first-child .sh-row strong', items[0].name),
    () => tab.button('Sort').click(),
  )
  await tab.time(
    'details',
    3,
    (index) => act(tab.locator('.sh-row-main').nth(index), '.sh-pane dd'),
    (index) => index && tab.button('Close').click(),
  )
  await tab.time('editor', 1, () => act(tabNamed(tab, 'Edit'), '.cm-line'))

  for (const [name, selector] of Object.entries({
    Usage: '.sh-axis',
    Problems: '[id$=content-problems] .sh-segments',
    Agents: '[id$=content-agents] .sh-toolbar',
    History: '[id$=content-history] .sh-line',
    Trash: '[id$=content-trash] .sh-empty:not(.sh-loading)',
  }))
    await tab.time(`${name} tab`, 1, () => act(tabNamed(tab, name), selector))
  for (const [name, selector] of Object.entries({ Store: '.sh-line', Import: '.sh-drop', 'New skill': '.sh-check' })) {
    await tab.time(`${name} dialog`, 1, () => act(tab.button(name), `.sh-dialog ${selector}`))
    await tab.button('Close', tab.dialog).click()
  }
}

/** DSH reads the library again after each of these, and competes for the processor. */
export async function changingActions(tab, box) {
  await tab.openSkills()
  const submit = tab.dialog.locator('[type=submit]')
  await tab.time(
    'create',
    1,
    () => act(submit, '.sh-notice', 'Created'),
    async () => {
      await tab.button('New skill').click()
      for (const label of ['Name', 'Description']) await tab.getByLabel(label, { exact: true }).fill('on-the-page')
    },
  )
  await tab.time(
    'save an edit',
    1,
    () => act(tab.button('Save'), '.sh-notice', 'Edited'),
    async () => {
      await tab.locator('.cm-line').last().click()
      await tab.keyboard.type('More.')
    },
  )
  await tab.time(
    'move to the trash',
    1,
    () => act(submit, '.sh-notice', 'trash'),
    () => tab.choose('More', 'Move to trash', tab.pane),
  )
  const dir = path.join(box.root, 'for-the-page')
  box.writeSkill('imported', { dir })
  await tab.time(
    'preview a source',
    1,
    () => act(submit, '.sh-offer'),
    async () => {
      await tab.button('Import').click()
      await tab.getByRole('textbox', { name: 'Source' }).fill(dir)
    },
  )
  await tab.time('install', 1, () => act(tab.button('Install 1'), '.sh-notice', 'Installed'))
  box.writeSkill('imported', { dir, body: 'Newer.' })
  await tab.time('check for updates', 1, () => act(tab.button('Check for updates'), '.sh-offer .sh-diff'))
  await tab.time('update', 1, () => act(tab.button('Update 1'), '.sh-notice', 'Updated'))
}
