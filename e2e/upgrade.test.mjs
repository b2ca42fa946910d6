// From the registry packages of one version to the next, through DSH's own installer.

import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { inspect, VARIANTS } from './support/inspect.mjs'
import { serve } from './support/model.mjs'
import { withDsh } from './support/suite.mjs'

const PACKAGE = 'dsh-skillhelm'
const NEXT = '9.0.0'
/** By name, then by version. */
const published = {}
const registry = { checks: 0, tarballOf: (name, version) => `${registry.url}/${name}/-/${name}-${version}.tgz` }

function publish(file) {
  const manifest = JSON.parse(execFileSync('tar', ['-xzOf', file, 'package/package.json']))
  const integrity = `sha512-${createHash('sha512').update(fs.readFileSync(file)).digest('base64')}`
  published[manifest.name] = {
    ...published[manifest.name],
    [manifest.version]: {
      ...manifest,
      file,
      dist: { tarball: registry.tarballOf(manifest.name, manifest.version), integrity },
    },
  }
  return manifest
}

function answer(request, response) {
  const [, name, rest] = request.url.match(/^\/([^/]+)\/?(.*)$/)
  const versions = Object.values(published[name] ?? {})
  const wanted = versions.find(({ dist }) => dist.tarball === registry.url + request.url)
  if (wanted) return void (registry.stalls ? registry.onStall() : response.end(fs.readFileSync(wanted.file)))
  if (versions.length === 0) return void response.writeHead(404).end()
  const latest = versions.at(-1)
  registry.checks += Number(rest === 'latest')
  response.end(
    JSON.stringify(
      rest === 'latest'
        ? { ...latest, ...registry.override }
        : { name, 'dist-tags': { latest: latest.version }, versions: published[name] },
    ),
  )
}

const world = withDsh(async (box) => {
  Object.assign(registry, await serve(answer))
  box.env.npm_config_registry = registry.url
  const packs = path.join(box.root, 'packs/registry')
  await box.run(process.env.SKILLHELM, ['pack', path.dirname(packs)])
  const { version } = fs
    .readdirSync(packs)
    .map((file) => publish(path.join(packs, file)))
    .find(({ name }) => name === PACKAGE)
  fs.rmSync(path.join(box.dshHome, 'profiles'), { recursive: true })
  expect(await box.run('dsh', ['plugin', '--profile', 'web', 'add', PACKAGE])).toMatchObject({ code: 0 })

  execFileSync('tar', ['-xzf', published[PACKAGE][version].file, '-C', packs])
  const manifest = path.join(packs, 'package/package.json')
  fs.writeFileSync(
    manifest,
    JSON.stringify({ ...JSON.parse(fs.readFileSync(manifest)), version: NEXT, releaseNotes: 'Steers better.' }),
  )
  const adapter = path.join(packs, 'package/host.js')
  fs.writeFileSync(adapter, fs.readFileSync(adapter, 'utf8').replace(`${PACKAGE} ${version}`, `${PACKAGE} ${NEXT}`))
  execFileSync('tar', ['-czf', 'next.tgz', 'package'], { cwd: packs })
  publish(path.join(packs, 'next.tgz'))
  registry.current = version
  for (const name of ['alpha', 'beta']) box.writeSkill(name)
  await box.helm('set', 'alpha', 'off')
})
afterAll(() => registry.stop())

test('the check has a switch and an interval, and trusts only a stable release on the same registry', async () => {
  const { dsh } = world
  const available = async (force = false) => (await dsh.api('release.status', { force })).available?.version
  await dsh.api('settings.change', { checkForReleases: false })
  expect([await available(), registry.checks]).toEqual([undefined, 0])
  await dsh.api('settings.change', { checkForReleases: true })
  for (const override of [
    { dist: { tarball: 'http://127.0.0.1:9/other.tgz' } },
    { version: '9.1.0-rc.1', dist: { tarball: registry.tarballOf(PACKAGE, '9.1.0-rc.1') } },
  ]) {
    registry.override = override
    expect(await available(true)).toBeUndefined()
    await expect(dsh.api('release.upgrade')).rejects.toThrow('no-upgrade')
  }
  registry.override = {}
  expect([await available(true), await available(), await available(), registry.checks]).toEqual([NEXT, NEXT, NEXT, 3])
})

test.each(VARIANTS)('the offer to upgrade is drawn well: %s', async (variant, options) => {
  const page = await world.tab(options)
  await page.openSkills()
  await page.button(options.locale ? '查看更新内容…' : 'See what changed…').click()
  expect(await inspect(page, `${variant}-upgrade`)).toEqual([])
  await page.close()
})

test('an upgrade can be cancelled, keeps the settings, and says how to go back', async () => {
  const { dsh } = world
  const page = await world.tab()
  await page.openSkills()
  await page.button('See what changed…').click()
  await page.dialog.getByText('Steers better.').waitFor()
  await Promise.all([
    new Promise((onStall) => Object.assign(registry, { stalls: true, onStall })),
    page.button('Upgrade').click(),
  ])
  await page.button('Cancel').click()
  registry.stalls = false
  expect((await dsh.api('release.status')).current).toBe(registry.current)

  await page.button('Upgrade').click()
  await expect
    .poll(() => dsh.api('release.status').catch(() => ({})), { timeout: 90_000 })
    .toMatchObject({ current: NEXT })
  expect((await (await dsh.create()).prompt('hi')).catalog).toEqual(['beta'])
  await page.reload()
  await page.openSkills()
  await page.getByText(`dsh plugin --profile web add ${PACKAGE}@${registry.current}`).waitFor()
  await page.button('OK').click()
  await page.getByText('Upgraded to').waitFor({ state: 'detached' })
})
