// Each command once, in an order that a day's work might have. No peer has these.

import fs from 'node:fs'
import path from 'node:path'
import { createHome, skillText } from '../support/home.mjs'
import { report, sampled, settleDisk, timeProgram } from './measure.mjs'

const DAY = [
  'list',
  'list --sort tokens',
  'show probe',
  'why probe',
  'search deploy',
  'search database migration review',
  'set probe off',
  'undo',
  'set --all manual',
  'undo',
  'select only probe --workspace .',
  'undo',
  'budget 1500',
  'list --mode standard',
  'budget none',
  'missing',
  'new fresh --description New.',
  'edit fresh --description Newer.',
  'versions fresh --save',
  'versions fresh --restore 1',
  'tag --all --add mine',
  'export fresh',
  'copy fresh',
  'share fresh',
  'agents',
  'unshare fresh',
  'remove fresh',
  'trash',
  'trash restore fresh',
  'remove fresh-2',
  'trash erase fresh-2',
  'doctor --warnings',
  'doctor --fix',
  'review --all',
  'outdated',
  'pin probe',
  'update',
  'usage',
  'migrate',
  'log',
  'settings',
  'store',
  'completions zsh',
  'setup',
]

export async function commands({ folder, size }) {
  const box = createHome({ installed: false })
  const time = (line, ...more) => timeProgram(box, process.env.SKILLHELM, [...line.split(' '), ...more, '-y'])
  const probe = path.join(box.root, 'probe')
  fs.mkdirSync(probe)
  fs.writeFileSync(path.join(probe, 'SKILL.md'), skillText('probe'))
  time('add --all --accept-risk', folder)
  report('add of one skill', time('add', probe))
  settleDisk()
  report('list, counting tokens for the first time', time('list --sort tokens'))
  report('search, indexing for the first time', time('search deploy'))
  for (const line of DAY) report(line, time(line))

  const { skills } = await box.helm('add', folder, '--list')
  const team = skills
    .filter(({ obstacle }) => !obstacle)
    .slice(0, Math.min(size, 200))
    .map((skill) => skill.path)
  time('add --project --accept-risk', folder, '--skill', ...team)
  report(`sync of ${team.length} with nothing to do`, await sampled(5, () => time('sync')))
  box.remove()
}
