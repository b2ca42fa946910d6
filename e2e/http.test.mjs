import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { write } from './support/home.mjs'
import { withDsh } from './support/suite.mjs'

const world = withDsh((box) => {
  for (const name of ['pdf', 'code-review', 'weekly-report', 'old-draft', 'gone']) box.writeSkill(name)
  box.writeSkill('ours', { dir: path.join(box.project(), '.agents/skills') })
  fs.symlinkSync(path.dirname(write(path.join(box.root, 'private/key'), 'secret')), path.join(box.skills, 'pdf/out'))
})

async function refusal(method, body, headers) {
  const response = await world.dsh.post(
    `skillhelm/${method}`,
    typeof body === 'string' ? body : JSON.stringify(body),
    headers,
  )
  return [response.status, (await response.json().catch(() => ({}))).error?.code]
}

test("requests without DSH's cookie, or from another origin, are refused", async () => {
  const off = { names: ['pdf'], to: 'off' }
  for (const method of ['set', 'upload']) {
    expect((await refusal(method, off, { cookie: '' }))[0]).toBe(401)
    expect((await refusal(method, off, { origin: 'http://elsewhere.example' }))[0]).toBe(403)
  }
  expect((await refusal('host.table', {}))[0]).toBe(404)
  expect((await world.dsh.api('log')).operations).toEqual([])
})

test('errors have real statuses and stable codes', async () => {
  const context = { workspace: world.box.project() }
  for (const [method, body, expected] of [
    ['set', '{', [400, 'invalid-json']],
    ['set', { names: ['pdf'], to: 'sideways' }, [400, 'invalid-request']],
    ['set', { names: ['nothing'], to: 'off' }, [404, 'unknown-skill']],
    ['set', { names: ['pdf'], to: 'off', scope: { mode: 'minimal' } }, [409, 'mode-without-skills']],
    ['set', { names: ['x'.repeat(9 << 20)], to: 'off' }, [413, 'body-too-large']],
    ['remove', { names: ['ours'], context }, [403, 'not-own-skill']],
    ['remove', { paths: [path.join(context.workspace, '.agents/skills/ours')], context }, [403, 'not-own-skill']],
  ]) {
    expect(await refusal(method, body), method).toEqual(expected)
  }
})

test('no path reaches outside its skill', async () => {
  const skill = { name: 'pdf' }
  for (const file of ['../gone/SKILL.md', 'out/key', path.join(world.box.root, 'private/key'), 'a/../../x']) {
    expect(await refusal('file.read', { skill, file })).toEqual([403, 'outside-skill'])
    expect(await refusal('file.write', { skill, file, text: 'x', base: null })).toEqual([403, 'outside-skill'])
    expect(await refusal('file.delete', { skill, file })).toEqual([403, 'outside-skill'])
  }
  expect(await refusal('file.read', { skill: { path: path.join(world.box.root, 'private') }, file: 'key' })).toEqual([
    404,
    'unknown-skill',
  ])
  expect(await (await world.dsh.post('skillhelm/export', JSON.stringify(skill))).text()).not.toContain('key')
})

test('clearing a missing skill answers 409 once it has come back', async () => {
  const { dsh, box } = world
  await dsh.api('set', { names: ['gone'], to: 'off' })
  fs.rmSync(path.join(box.skills, 'gone'), { recursive: true })
  await expect.poll(async () => (await dsh.api('missing.list')).map(({ name }) => name)).toEqual(['gone'])
  box.writeSkill('gone')
  expect(await refusal('missing.clear', { names: ['gone'] })).toEqual([409, 'not-missing'])
  expect((await dsh.api('why', { name: 'gone' })).state).toBe('off')
})

test("the manual's curl examples work", async () => {
  const { dsh, box } = world
  const manual = fs.readFileSync(new URL('../docs/http-api.md', import.meta.url), 'utf8')
  const script = [...manual.matchAll(/```sh\n(.*?)```/gs)]
    .map((match) => match[1])
    .join('')
    .replace(/^LINK=.*$/m, '')
  const session = await dsh.create()
  const ran = await box.run('bash', ['--norc', '-euo', 'pipefail', '-c', script], {
    env: { LINK: dsh.link, SESSION: session.id },
  })
  expect(ran).toMatchObject({ code: 0, stderr: '' })
  expect((await session.prompt('hi')).catalog).toEqual(['code-review', 'gone', 'ours', 'weekly-report'])
  expect((await (await dsh.create()).prompt('hi')).catalog).toEqual(['code-review'])
})
