// Timed inside the browser, from an event to the frame that shows its result.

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
        if (text === null) return element.click()
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(element, text)
        element.dispatchEvent(new Event('input', { bubbles: true }))
      }),
    [selector, wanted, text],
  )

export async function page(dsh) {
  const browser = await launch()
  try {
    const tab = await openTab(browser, dsh, { guard: false })
    const rest = () => tab.waitForTimeout(1000)
    const resting = (count, sample) => sampled(count, (index) => rest().then(() => sample(index)))
    const open = async () => {
      await tab.reload()
      await tab.button('Skills').waitFor()
      await tab.waitForTimeout(2000)
      return act(tab.button('Skills'), '.sh-row')
    }
    await tab.locator('.sh-chip').waitFor()
    await tab.waitForTimeout(3000)
    report('page: chip to first rows', await act(tab.locator('.sh-chip'), '.sh-scope-row'))
    report('page: open to first rows', await sampled(5, open))
    const probe = tab.getByRole('switch', { name: 'a-probe: Standard' })
    report(
      'page: switch shown and saved',
      await resting(7, (index) => act(probe, '.sh-notice', index % 2 ? 'Turned off' : 'Turned on')),
    )
    const search = tab.getByRole('searchbox')
    const find = async (index) => {
      const text = ['database migration', 'deploy', 'test report', 'image', 'review code'][index]
      await search.fill('a-probe')
      await rest()
      const [first] = (await dsh.api('list', { filter: { text }, limit: 1 })).items
      return act(search, '.sh-row strong', first.name, text)
    }
    report('page: search shown', await sampled(5, find))
    await search.fill('a-probe')
    await rest()
    report('page: details', await act(tab.row('a-probe'), '.sh-pane h2, .sh-pane dd'))
  } finally {
    await browser.close()
  }
}
