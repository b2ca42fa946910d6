// `cargo xtask bench [--sizes 100,1000] [--only peers,commands,host] [--library DIR] [--seed N]`

import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { createHome } from '../support/home.mjs'
import { setup } from '../support/install.mjs'
import { generateLibrary } from '../support/library.mjs'
import { commands } from './commands.mjs'
import { host } from './host.mjs'
import { peers } from './peers.mjs'

const { values: options } = parseArgs({
  options: {
    sizes: { type: 'string', default: '100,1000,10000' },
    only: { type: 'string', default: 'peers,commands,host' },
    library: { type: 'string' },
    seed: { type: 'string', default: '1' },
  },
})

function* libraries(scratch) {
  if (options.library) return yield path.resolve(options.library)
  for (const size of options.sizes.split(',')) {
    generateLibrary(path.join(scratch, size), Number(size), Number(options.seed))
    yield path.join(scratch, size)
  }
}

const scratch = createHome({ installed: false })
const uninstall = await setup()
try {
  for (const folder of libraries(scratch.root)) {
    const library = { folder, size: fs.readdirSync(folder).length }
    console.log(`\n## ${library.size} skills`)
    for (const part of options.only.split(',')) await { peers, commands, host }[part](library)
  }
} finally {
  uninstall()
  scratch.remove()
}
