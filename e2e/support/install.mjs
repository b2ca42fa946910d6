// Installs the plugin once, the way a user does. Each test's home then copies the profiles.

import path from 'node:path'
import { createHome } from './home.mjs'

export async function setup() {
  if (!process.env.SKILLHELM)
    throw new Error('Run these tests with `cargo xtask test`, which provides DSH and Chromium.')
  const box = createHome({ installed: false })
  await Promise.all(['web', 'headless'].map((profile) => box.helm('setup', '--profile', profile)))
  process.env.SKILLHELM_PROFILES = path.join(box.dshHome, 'profiles')
  return box.remove
}
