// Builds the plugin's package, all but its executable, into plugin/dist.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const PACKAGE = 'dsh-skillhelm'
const here = fileURLToPath(new URL('.', import.meta.url))
const dist = join(here, 'dist')

/** DSH's loader takes a classic script around CommonJS, and supplies React. Styles travel inside it. */
async function buildForPage(entry: string, file: string): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [join(here, entry)],
    outfile: file,
    write: false,
    bundle: true,
    minify: true,
    format: 'cjs',
    jsx: 'automatic',
    target: 'es2022',
    charset: 'utf8',
    legalComments: 'none',
    external: ['react', 'react/jsx-runtime', 'react-dom'],
    define: { 'process.env.NODE_ENV': '"production"' },
  })
  const output = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? ''
  const isChunk = file !== 'client.js'
  const styles = `const style = document.createElement('style')
style.dataset.plugin = '${PACKAGE}'
style.textContent = ${JSON.stringify(output('.css'))}
document.head.append(style)`
  writeFileSync(
    join(dist, file),
    `window.__ModuleLoader__.load({ id: '${PACKAGE}', ${isChunk ? `chunk: '${file}', ` : ''}factory(require) {
const hostRequire = require, module = { exports: {} }, exports = module.exports
${isChunk ? '' : styles};
${output('.js')}
return module.exports
} })\n`,
  )
}

rmSync(dist, { recursive: true, force: true })
mkdirSync(dist)
cpSync(join(here, 'package'), dist, { recursive: true })
for (const file of ['LICENSE', 'THIRD-PARTY-NOTICES.md']) cpSync(join(here, '..', file), join(dist, file))

// An older version shows these under "See what changed" before it upgrades.
const releaseNotes = readFileSync(join(here, '../CHANGELOG.md'), 'utf8')
  .split(/^## .*$/m)[1]
  ?.trim()
const manifest: object = JSON.parse(readFileSync(join(dist, 'package.json'), 'utf8'))
writeFileSync(join(dist, 'package.json'), JSON.stringify({ ...manifest, releaseNotes }, null, 2))

await Promise.all([
  buildForPage('page/index.tsx', 'client.js'),
  buildForPage('page/editor/CodeEditor.tsx', 'client.editor.js'),
  // Not minified: DSH reads a remote method's parameter names from its source.
  build({
    entryPoints: [join(here, 'host/index.ts')],
    outfile: join(dist, 'host.js'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node22',
    charset: 'utf8',
    external: ['@deepseek-ai/*'],
  }),
])
