// A throwaway home, and ways to run DSH and Skillhelm inside it.

import { execFile, spawn } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const here = (relative) => fileURLToPath(new URL(relative, import.meta.url))

/** Nothing listens here, so whatever would leave the machine fails on it instead. */
const NOWHERE = 'http://127.0.0.1:9'

export const fixture = (name) => here(`../plugins/${name}.mjs`)
/** Node's arguments for running the `skills` command. */
export const skillsCommand = ['--require', here('skills-preload.cjs'), here('../../node_modules/skills/bin/cli.mjs')]

export function write(file, content, options) {
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, content, options)
  return file
}

export function skillText(name, { body = `Body of ${name}.`, ...fields } = {}) {
  const lines = Object.entries({ name, description: `About ${name}.`, ...fields }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}`,
  )
  return ['---', ...lines, '---', body, ''].join('\n')
}

/** With `installed`, its profiles are copies of those into which `skillhelm setup` has put the plugin. */
export function createHome({ installed = true, env: extra } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'skillhelm-')))
  const [home, tmp] = [path.join(root, 'home'), path.join(root, 'tmp')]
  const dshHome = path.join(home, '.dsh')
  for (const folder of [dshHome, tmp]) fs.mkdirSync(folder, { recursive: true })
  if (installed)
    fs.cpSync(process.env.SKILLHELM_PROFILES, path.join(dshHome, 'profiles'), {
      recursive: true,
      verbatimSymlinks: true,
    })
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: tmp,
    DSH_HOME: dshHome,
    DSH_TELEMETRY_MODE: 'DISABLED',
    DO_NOT_TRACK: '1',
    DEEPSEEK_API_KEY: 'mock-key',
    DEEPSEEK_BASE_URL: NOWHERE,
    SKILLHELM_GITHUB_MIRROR: NOWHERE,
    SKILLS_API_URL: NOWHERE,
    GIT_ALLOW_PROTOCOL: 'file',
    npm_config_registry: NOWHERE,
    npm_config_fetch_retries: '0',
    npm_config_update_notifier: 'false',
    ...extra,
  }
  const box = {
    root,
    home,
    dshHome,
    env,
    skills: path.join(dshHome, 'skills'),
    shared: path.join(home, '.agents/skills'),
    /** Its `.git` keeps DSH from looking for project skills further up. */
    project(name = 'project') {
      fs.mkdirSync(path.join(root, name, '.git'), { recursive: true })
      return path.join(root, name)
    },
    writeSkill: (name, { dir = box.skills, ...fields } = {}) =>
      write(path.join(dir, name, 'SKILL.md'), skillText(name, fields)),
    run: (program, args, { cwd = box.project(), env: more } = {}) =>
      new Promise((resolve) => {
        const done = (error, stdout, stderr) => resolve({ code: error?.code ?? error?.signal ?? 0, stdout, stderr })
        execFile(program, args, { cwd, env: { ...env, ...more }, maxBuffer: 2 ** 30 }, done).stdin.end()
      }),
    /** Runs the command line, which must succeed, and returns its JSON. */
    async helm(...args) {
      const { code, stdout, stderr } = await box.run(process.env.SKILLHELM, [...args, '--json', '-y'])
      if (code !== 0) throw new Error(`skillhelm ${args.join(' ')} exited with ${code}: ${stderr}`)
      return JSON.parse(stdout)
    },
    /** The tokenizer's count of any text, which Skillhelm gives for a skill's instructions. */
    async countTokens(body) {
      const cwd = box.project('counting')
      box.writeSkill('counted', { dir: path.join(cwd, '.dsh/skills'), body })
      return (await box.helm('show', 'counted', '--workspace', cwd)).bodyTokens
    },
    /** Starts DSH in a process group of its own. */
    spawnDsh(args, more) {
      const NODE_OPTIONS = `--require ${JSON.stringify(here('../../xtask/wheel-preload.cjs'))}`
      const child = spawn('dsh', args, {
        cwd: box.project(),
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe'],
        env: { ...env, NODE_OPTIONS, ...more },
      })
      const dsh = { pid: child.pid, output: '', isDone: false }
      const killGroup = () => {
        try {
          process.kill(-child.pid, 'SIGKILL')
        } catch {
          // It has gone already.
        }
      }
      process.once('exit', killGroup)
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text) => {
          dsh.output += text
        })
      }
      child.once('exit', killGroup)
      dsh.exit = new Promise((resolve, reject) => child.once('close', resolve).once('error', reject)).finally(() => {
        dsh.isDone = true
        process.off('exit', killGroup)
      })
      dsh.stop = async () => {
        const timer = setTimeout(killGroup, 10_000)
        child.kill('SIGTERM')
        await dsh.exit
        clearTimeout(timer)
      }
      return dsh
    },
    remove: () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }),
  }
  return box
}

/** Every file's bytes and every link's text below a folder. */
export function snapshot(folder) {
  const describe = (name) => {
    const file = path.join(folder, name)
    const stats = fs.lstatSync(file)
    return [
      name,
      stats.isSymbolicLink()
        ? `-> ${fs.readlinkSync(file)}`
        : stats.isFile()
          ? fs.readFileSync(file, 'latin1')
          : snapshot(file),
    ]
  }
  return Object.fromEntries(fs.readdirSync(folder).map(describe))
}
