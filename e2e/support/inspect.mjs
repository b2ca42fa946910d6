import axe from 'axe-core'

const BOXES = '.sh-column, .sh-pane, .sh-dialog, .sh-popover, .sh-scroll, .sh-list'

/** Saves a picture of the screen in target/screens, and returns what axe finds on it and what overflows. */
export async function inspect(page, name) {
  await page.locator('.sh-loading').first().waitFor({ state: 'detached' })
  await page.waitForTimeout(150)
  await page.screenshot({ path: `target/screens/${name}.png` })
  const found = await page.evaluate(
    async ([source, boxes]) => {
      if (!window.axe) new Function(source)()
      const { violations } = await window.axe.run('.sh', { runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'] })
      const overflowing = [...document.querySelectorAll(boxes)].filter((box) => box.scrollWidth > box.clientWidth + 1)
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`),
        ...overflowing.map(({ className }) => `overflows: ${className}`),
      ]
    },
    [axe.source, BOXES],
  )
  return found.map((fault) => `${name}: ${fault}`)
}

/** Both themes, both languages and both widths, each with each of the others. */
export const VARIANTS = [
  ['en-light', {}],
  ['zh-dark', { locale: 'zh-CN', colorScheme: 'dark' }],
  ['en-dark-390', { colorScheme: 'dark', width: 390, height: 780 }],
  ['zh-light-390', { locale: 'zh-CN', width: 390, height: 780 }],
]
