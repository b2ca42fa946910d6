// The same jobs by Skillhelm, the `skills` command and the `skills-cli` crate, each in a new home, taking turns.

import fs from 'node:fs'
import path from 'node:path'
import { createHome, skillsCommand } from '../support/home.mjs'
import { median, report, sampled, settleDisk, timeProgram } from './measure.mjs'

const TOOLS = {
  augment: '.augment',
  'claude-code': '.claude',
  continue: '.continue',
  junie: '.junie',
  'kiro-cli': '.kiro',
  openhands: '.openhands',
  qoder: '.qoder',
  'qwen-code': '.qwen',
  roo: '.roo',
  trae: '.trae',
}

const peer = (program, first = []) => ({
  program,
  add: (source, tools = ['codex']) => [...first, 'add', source, '-g', '-y', '--skill', '*', '-a', ...tools],
  list: [...first, 'list', '-g'],
  remove: [...first, 'remove', '--all', '-g', '-y'],
})

const contestants = () => ({
  skillhelm: {
    program: process.env.SKILLHELM,
    add: (source) => ['add', source, '--all', '--all-agents', '--accept-risk', '-y'],
    list: ['list'],
    remove: ['remove', '--all', '-y'],
  },
  'skills-cli': peer(process.env.SKILLS_CLI),
  skills: peer(process.execPath, skillsCommand),
})

/** A time counts only if the job was done. Peers leave out a few real skills that they cannot read. */
function expectAbout(size, folder) {
  const count = fs.existsSync(folder) ? fs.readdirSync(folder).length : 0
  if (Math.abs(count - size) > size / 10) throw new Error(`${folder} has ${count} skills, not ${size}`)
}

async function round(box, { folder, size }, { program, add, list, remove }, record) {
  const time = (args) => timeProgram(box, program, args)
  settleDisk()
  record('add --all', time(add(folder)))
  expectAbout(size, box.shared)
  record('list, first', time(list))
  record('list', await sampled(5, () => time(list)))
  settleDisk()
  record('remove of all', time(remove))
  expectAbout(0, box.shared)
  for (const tool of Object.values(TOOLS)) fs.mkdirSync(path.join(box.home, tool), { recursive: true })
  settleDisk()
  record('add --all for ten tools', time(add(folder, Object.keys(TOOLS))))
  expectAbout(size, path.join(box.home, '.trae/skills'))
  if (program === process.env.SKILLHELM) {
    time(['unshare', '--all', '-y'])
    settleDisk()
    record('share --all with ten tools', time(['share', '--all', '-y']))
    expectAbout(size, path.join(box.home, '.trae/skills'))
  }
}

export async function peers(library) {
  const times = {}
  for (const name of ['skillhelm', 'skills-cli', 'skills', 'skillhelm', 'skills-cli', 'skillhelm', 'skills-cli']) {
    // The `skills` command is slow enough that one round says it all, and a large library would take many minutes.
    if (library.size > 2000 && (name === 'skills' || times.list?.[name])) continue
    const box = createHome({ installed: false })
    const record = (job, time) => {
      times[job] = { ...times[job], [name]: [...(times[job]?.[name] ?? []), time] }
    }
    await round(box, library, contestants()[name], record)
      .catch((error) =>
        name === 'skillhelm' ? Promise.reject(error) : console.log(`${name} did not finish: ${error.message}`),
      )
      .finally(box.remove)
  }
  for (const [job, { skillhelm, ...others }] of Object.entries(times))
    report(job, median(skillhelm), Object.fromEntries(Object.entries(others).map(([name, all]) => [name, median(all)])))
}
