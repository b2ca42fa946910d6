import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { fixture } from './support/home.mjs'
import { withDsh } from './support/suite.mjs'

const HOSTILE = '<img src=x onerror="window.wasRun=1"><b>bold</b>'

describe('the Skills page', () => {
  const world = withDsh((box) => {
    for (const name of ['alpha', 'beta']) box.writeSkill(name, { metadata: { detail: `Detail of ${name}.` } })
    box.writeSkill('hostile', {
      description: HOSTILE,
      body: `${HOSTILE}\n\n![x](https://remote.example/x.png) [go](javascript:window.wasRun=1) quokka`,
    })
    box.writeSkill('alpha', { dir: box.shared })
    box.writeSkill('ours', { dir: path.join(box.project('site'), '.agents/skills') })
    box.env.DSH_BUNDLED_SKILL_DIR = path.join(box.root, 'office')
    box.writeSkill('docx', { dir: box.env.DSH_BUNDLED_SKILL_DIR })
    return { plugins: [fixture('other-skills')] }
  })
  const open = async () => {
    const page = await world.tab()
    await page.openSkills()
    await page.row('alpha').waitFor()
    return page
  }
  const ALL = ['alpha', 'beta', 'hostile', 'in-memory']

  test('a switch reaches a running conversation, Undo takes it back, and the command line shows at once', async () => {
    const [page, session] = [await open(), await world.dsh.create()]
    expect((await session.prompt('hi')).catalog).toContain('alpha')
    await page.getByRole('switch', { name: 'alpha: Standard' }).click()
    await page.notice('Turned off alpha in Standard mode')
    expect((await session.prompt('hi')).catalog).not.toContain('alpha')
    expect((await (await world.dsh.create({ mode: 'ptc' })).prompt('hi')).catalog).toContain('alpha')
    await page.button('Undo').click()
    await page.notice('Undid')
    expect((await session.prompt('hi')).catalog).toContain('alpha')

    await world.box.helm('set', 'beta', 'off', '--mode', 'ptc')
    await page.getByRole('switch', { name: 'beta: PTC', checked: false }).waitFor()
    await world.box.helm('undo')
    world.box.writeSkill('beta', { description: 'Edited by hand.' })
    await page.getByText('Edited by hand.').waitFor()
  })

  test('HTML shows as text, and rendered Markdown runs and loads nothing', async () => {
    const page = await open()
    await page.getByText(HOSTILE).waitFor()
    await page.row('hostile').click()
    await page.locator('.sh-markdown').getByText('quokka').waitFor()
    expect(await page.locator('.sh-page').locator('img, b, a').count()).toBe(0)
    expect([await page.evaluate(() => window.wasRun), page.outside]).toEqual([undefined, []])
  })

  test('filters open folded groups, and they and the open row survive leaving the page', async () => {
    const page = await open()
    expect(await page.rows()).toEqual(ALL)
    await page.choose('Source', 'Bundled')
    await expect.poll(page.rows).toEqual(['docx'])
    await page.choose('Source', /^All$/)
    await page.getByRole('searchbox', { name: 'Search skills' }).fill('quokka')
    await page.getByText('Text match').waitFor()
    await page.getByRole('searchbox', { name: 'Search skills' }).fill('alpah')
    await expect.poll(page.rows).toEqual(['alpha'])
    await page.row('alpha').click()
    await page.button('Plugins').click()
    await page.openSkills()
    for (const text of ['Detail of alpha.', path.join(world.box.shared, 'alpha'), 'Minimal mode does not load skills'])
      await page.pane.getByText(text).waitFor()
    expect(await page.rows()).toEqual(['alpha'])
  })

  test('bulk changes take the list shown or the selection, and the two channels are independent', async () => {
    const page = await open()
    const catalog = async () => (await (await world.dsh.create()).prompt('hi')).catalog
    await page.choose('shown', 'Turn all off')
    await page.notice('Turned off 4 skills everywhere')
    expect(await catalog()).toEqual(['docx'])
    await page.getByRole('checkbox', { name: 'Select beta' }).check()
    await page.choose('1 selected', 'Turn on')
    await page.notice('Turned on beta')
    await page.row('beta').click()
    await page.getByRole('switch', { name: 'Standard: show in the / menu' }).click()
    await page.button('State: Standard: Model').waitFor()
    expect([await catalog(), await (await world.dsh.create()).menu()]).toEqual([['beta', 'docx'], ['docx']])
    await page.choose('State: Standard', 'Default')
    await page.button('State: Standard: On').waitFor()
    await world.dsh.api('set', { matching: {}, to: 'inherit' })
  })

  test('a project is checked, listed, remembered, and given defaults', async () => {
    const [page, cwd] = [await open(), world.box.project('site')]
    await page.choose('Project', 'Another folder')
    await page.getByLabel('Project folder').fill('/no/such/folder')
    await page.keyboard.press('Enter')
    await page.dialog.getByText('There is no folder at').waitFor()
    await page.getByLabel('Project folder').fill(`"${cwd}"`)
    await page.keyboard.press('Enter')
    await page.row('ours').waitFor()
    await page.button('Workspace defaults…').click()
    await page.getByRole('radio', { name: 'Only these' }).click()
    await page.button('None').click()
    await page.dialog.getByText('0 of 6 available').waitFor()
    await page.getByRole('checkbox', { name: 'ours', exact: true }).click()
    await page.dialog.getByText('1 of 6 available').waitFor()
    expect((await (await world.dsh.create({ cwd })).prompt('hi')).catalog).toEqual(['ours'])
    expect((await world.dsh.api('overview')).projects).toEqual([cwd])
  })

  test('works by keyboard alone', async () => {
    const page = await open()
    const focused = () =>
      page.evaluate(() => document.activeElement.getAttribute('aria-label') ?? document.activeElement.textContent)
    async function tabTo(name) {
      for (let presses = 0; presses < 60 && !(await focused()).startsWith(name); presses++)
        await page.keyboard.press('Tab')
      expect(await focused()).toContain(name)
    }
    await tabTo('alpha: PTC')
    await page.keyboard.press('Space')
    await page.notice('Turned off alpha in PTC mode')
    await tabTo('betaDSH only')
    await page.keyboard.press('Enter')
    await page.pane.getByText('On by default.').first().waitFor()
    await tabTo('State: Standard')
    await page.keyboard.press('Enter')
    await page.getByRole('menuitemradio', { name: /^Manual/ }).waitFor()
    await page.keyboard.type('Man')
    await expect.poll(focused).toContain('Manual')
    await page.keyboard.press('Enter')
    await page.notice('Set beta to manual in Standard mode')
    await expect.poll(focused).toContain('State: Standard')
    await page.keyboard.press('Escape')
    await expect.poll(focused).toContain('betaDSH only')
    await tabTo('Undo')
    await page.keyboard.press('Enter')
    await page.notice('Undid')
    await world.dsh.api('undo')

    await page.keyboard.press('/')
    await tabTo('alpha: Standard')
    for (const key of ['ArrowDown', 'Space']) await page.keyboard.press(key)
    await page.notice('Turned off beta in Standard mode')
    await page.keyboard.press('Control+z')
    await page.notice('Undid: Turned off beta')

    await page.button('New skill').press('Enter')
    await page.getByLabel('Name', { exact: true }).pressSequentially('typed')
    await page.keyboard.press('Tab')
    await page.keyboard.type('By keys.')
    await tabTo('Create')
    await page.keyboard.press('Enter')
    await page.dialog.waitFor({ state: 'detached' })
    await expect.poll(focused).toBe('typed')
    await world.dsh.api('undo')
  })

  test("a search is answered over DSH's socket, and a refused one is explained", async () => {
    const page = await open()
    await page.route('**/api/skillhelm/list', (route) => route.abort())
    const search = page.getByRole('searchbox', { name: 'Search skills' })
    await search.fill('quokka')
    await expect.poll(page.rows).toEqual(['hostile'])
    await page.unroute('**/api/skillhelm/list')
    await search.fill('word '.repeat(900))
    await page.getByText('A search is at most 4000 bytes long.').waitFor()
    await search.fill('')
    await expect.poll(page.rows).toEqual(ALL)
  })

  test('a failure to draw shows the error and Reload', async () => {
    const page = await world.tab()
    await page.route('**/api/skillhelm/overview', (route) => route.fulfill({ json: { skills: 1 } }))
    await page.button('Skills').click()
    await page.getByText('Skills could not be drawn').waitFor()
    await page.unroute('**/api/skillhelm/overview')
    await page.button('Reload').click()
    await page.row('alpha').waitFor()
  })
})

describe('in a conversation', () => {
  const world = withDsh(async (box) => {
    for (const name of ['alpha', 'beta', 'gamma', 'locked']) box.writeSkill(name)
    await box.helm('set', 'locked', 'off')
  })

  test("the chip's choice holds for the first message, and the header's for the next step and the / menu", async () => {
    const page = await world.tab()
    await page.button('Skills for this conversation: 3').click()
    await page.getByRole('radio', { name: 'Only these' }).click()
    // The save is slow, and Send follows at once.
    await page.route('**/api/skillhelm/choose', (route) => setTimeout(() => route.continue(), 700))
    await page.getByRole('checkbox', { name: 'beta' }).click()
    await page.keyboard.press('Escape')
    expect((await page.send('hi')).catalog).toEqual(['alpha', 'gamma'])
    await page.getByRole('button', { name: /^Completed in/ }).waitFor()

    const composer = page.locator('[data-composer-input]')
    await composer.pressSequentially('/')
    await page.getByRole('option', { name: /gamma/ }).waitFor()
    await composer.clear()
    await page.button('Skills for this conversation: 2').click()
    await page.getByText('Not among the skills chosen in this conversation.').waitFor()
    await page.button('Turn on here: locked').click()
    await page.choose('State of gamma', 'Off')
    await page.notice('Turned off gamma in this conversation')
    await page.locator('.sh-chip').click()
    await composer.pressSequentially('/')
    await page.getByRole('option', { name: /locked/ }).waitFor()
    await page.getByRole('option', { name: /gamma/ }).waitFor({ state: 'detached' })
    expect((await page.send('again')).catalog).toEqual(['alpha', 'locked'])
    expect((await (await world.dsh.create()).prompt('hi')).catalog).toEqual(['alpha', 'beta', 'gamma'])
  })

  test('Settings has the global switches, workspace defaults, the settings and a link to the page', async () => {
    const page = await world.tab()
    await page.button('Account menu').click()
    await page.getByRole('menuitem', { name: 'Settings' }).click()
    await page.button('Skills', page.getByRole('dialog')).click()
    await page.getByRole('switch', { name: 'State of alpha' }).click()
    await page.notice('Turned off alpha everywhere')
    await page.choose('Switches for', 'project')
    await page.choose('State of beta', 'Manual')
    await page.notice('Set beta to manual in the workspace')
    expect((await (await world.dsh.create()).prompt('hi')).catalog).toEqual(['gamma'])
    await page.getByLabel('GitHub mirror').fill('https://mirror.example')
    await page.keyboard.press('Enter')
    await expect.poll(async () => (await world.box.helm('settings')).githubMirror).toBe('https://mirror.example')
    await page.button('Open the Skills page').click()
    await page.row('gamma').waitFor()
  })
})

describe('beside Mode Manager', () => {
  const world = withDsh(async (box) => {
    for (const name of ['mine-off', 'plain', 'theirs-off', 'theirs-pinned']) box.writeSkill(name)
    await box.helm('set', 'mine-off', 'off', '--mode', 'ptc')
    return { plugins: [fixture('mode-manager')] }
  })

  test('its offs and pins show, the page saves through it, and the command line will not lift its offs', async () => {
    const { dsh, box } = world
    const theirs = async () => (await (await dsh.post('dsh-modes', '{"action":"list"}')).json()).value
    const page = await world.tab()
    await page.openSkills()
    await page.getByText('Pinned by Mode Manager').waitFor()
    expect(
      await page.getByRole('switch', { name: 'theirs-off: Standard', checked: false }).getAttribute('title'),
    ).toContain('Mode Manager')
    await expect(box.helm('set', 'theirs-off', 'on', '--mode', 'standard')).rejects.toThrow('another skill manager')
    await dsh.api('set', { names: ['theirs-off'], to: 'on' })
    expect((await (await dsh.create()).prompt('hi')).catalog).not.toContain('theirs-off')

    await page.getByRole('switch', { name: 'plain: Standard' }).click()
    await page.notice('Turned off plain')
    await page.getByRole('switch', { name: 'theirs-off: Standard' }).click()
    await page.notice('Turned on theirs-off')
    await page.button('Hand over').click()
    await page.notice('Handed the off rules over')
    expect(await theirs()).toEqual({
      standard: { plain: 'off', 'theirs-pinned': 'pinned' },
      ptc: { 'mine-off': 'off' },
    })
    await page.getByRole('switch', { name: 'plain: Standard', checked: false }).waitFor()
    await dsh.api('set', { names: ['theirs-pinned'], to: 'manual', scope: { mode: 'standard' } })
    expect((await (await dsh.create()).prompt('hi')).catalog).toEqual(['mine-off', 'theirs-off'])
  })
})
