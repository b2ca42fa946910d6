import { accessSync, chmodSync, constants, existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { PACKAGE, Refusal } from '../protocol'

/** The engine inside this package, or else in the binary package that the installer picked. */
export function findExecutable(): string {
  const platform = `${process.platform}-${process.arch}`
  const file = `bin/skillhelm${process.platform === 'win32' ? '.exe' : ''}`
  let path = fileURLToPath(new URL(file, import.meta.url))
  try {
    if (!existsSync(path)) path = createRequire(import.meta.url).resolve(`${PACKAGE}-${platform}/${file}`)
  } catch {
    throw Refusal.of(
      503,
      'unsupported-platform',
      `This package has no Skillhelm engine for ${platform}. Build one with \`cargo install\` and run \`skillhelm setup\`. DSH itself works as usual.`,
      `此软件包不含适用于 ${platform} 的 Skillhelm 引擎。请用 \`cargo install\` 构建后运行 \`skillhelm setup\`。DSH 本身不受影响。`,
    )
  }
  try {
    accessSync(path, constants.X_OK)
  } catch {
    // Some packers drop the executable bit.
    chmodSync(path, 0o755)
  }
  return path
}
