import { chromium } from 'playwright-core'

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM })

/** A signed-in tab. `outside` collects the requests that were for anywhere but DSH; none is let through. */
export async function openTab(
  browser,
  dsh,
  { locale = 'en-US', colorScheme = 'light', width = 1440, height = 900, guard = true } = {},
) {
  const context = await browser.newContext({
    locale,
    colorScheme,
    viewport: { width, height },
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  // Without a network, DSH would show itself as disconnected.
  await context.addInitScript(() => Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true }))
  const page = Object.assign(await context.newPage(), { outside: [], errors: [] })
  page.setDefaultTimeout(Number(process.env.SKILLHELM_PATIENCE ?? 30_000))
  page.on('pageerror', (error) => page.errors.push(error.message))
  if (guard)
    await context.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => page.outside.push(route.request().url()) && route.abort(),
    )
  await dsh.rpc('workspace/create', { request: { path: dsh.project } })
  await page.goto(dsh.link)
  return Object.assign(page, {
    button: (name, within = page) => within.getByRole('button', { name, exact: true }),
    async choose(trigger, item, within = page) {
      await within.getByRole('button', { name: trigger }).first().click()
      await page.locator('.sh-choice').filter({ hasText: item }).first().click()
    },
    async openSkills() {
      await page.button(locale === 'zh-CN' ? '技能' : 'Skills').click()
      await page.locator('.sh-page').waitFor()
    },
    openTab: (name) => page.getByRole('tab', { name }).first().click(),
    rows: () => page.locator('.sh-row strong').allTextContents(),
    row: (name) => page.locator('.sh-row-main').filter({ has: page.getByText(name, { exact: true }) }),
    notice: (text) => page.locator('.sh-notice').filter({ hasText: text }).waitFor(),
    dialog: page.locator('.sh-dialog'),
    pane: page.locator('.sh-pane'),
    async send(text) {
      const before = dsh.model.requests.length
      await page.locator('[data-composer-input]').fill(text)
      await page.button(locale === 'zh-CN' ? '发送消息' : 'Send message').click()
      while (dsh.model.requests.length === before) await page.waitForTimeout(10)
      return dsh.model.requests[before]
    },
  })
}
