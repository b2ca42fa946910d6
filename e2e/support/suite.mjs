import { afterAll, beforeAll } from 'vitest'
import { launch, openTab } from './browser.mjs'
import { startDsh } from './dsh.mjs'
import { createHome } from './home.mjs'

/** One home and one running DSH for the tests around it. `prepare` fills the home, and may return DSH's options. */
export function withDsh(prepare) {
  let browser
  const world = {
    async tab(options) {
      browser ??= await launch()
      return openTab(browser, world.dsh, options)
    },
  }
  beforeAll(async () => {
    world.box = createHome()
    world.dsh = await startDsh(world.box, (await prepare(world.box)) ?? {})
  })
  afterAll(async () => {
    await browser?.close()
    await world.dsh?.stop()
    world.box.remove()
  })
  return world
}
