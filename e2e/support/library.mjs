// A library of made-up skills with the sizes of real ones: most are one file of a few kB, and a few are large.

import path from 'node:path'
import { skillText, write } from './home.mjs'

const WORDS =
  `account agent alert analysis api archive audit backup batch branch browser budget build cache calendar chart check
client cloud cluster code column commit config contract cost customer dashboard data database deploy design diagram document domain
email error event export feature file filter form graph image import incident index invoice issue job layout ledger library link
lint log market meeting message metric migration model monitor network note order package page payment pipeline plan policy profile
project query queue record release report request research review risk route schedule schema script search secret server service
sheet slide source storage stream style summary table task template test ticket token trace upload user version video workflow
the a of to and with for from when each then use before after`.split(/\s+/)

/** The same seed gives the same library. */
export function generateLibrary(folder, count, seed = 1) {
  let state = seed
  const random = () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
  const word = () => WORDS[Math.floor(random() * WORDS.length)]
  // Real text has a long tail of rare words, and an index must hold them.
  const prose = (length) =>
    Array.from(
      { length },
      (_, index) => (random() < 0.06 ? word() + word() : word()) + (index % 14 === 13 ? '.\n' : ''),
    ).join(' ')
  for (let index = 0; index < count; index++) {
    const name = `${word()}-${word()}-${index}`
    const description = prose(16 + Math.floor(random() ** 2 * 50)).replaceAll('\n', '')
    write(
      path.join(folder, name, 'SKILL.md'),
      skillText(name, { description, body: `# ${name}\n\n${prose(200 + Math.floor(random() ** 3 * 3000))}` }),
    )
    for (let files = random() < 0.25 ? 8 : 0; files > 0; files--)
      write(path.join(folder, name, `references/${files}.md`), prose(2400))
  }
}
