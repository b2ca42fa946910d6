// Upgrading this plugin through DSH's own installer. The engine decides what may be installed.

import { randomUUID } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Installation } from '../api.generated'
import { PACKAGE, Refusal } from '../protocol'
import type { Context } from './dsh'
import type { Engine } from './engine'
import type { Handler } from './routes'

const readVersion = (): Promise<string> =>
  readFile(new URL('package.json', import.meta.url), 'utf8').then(
    (text) => JSON.parse(text).version,
    () => '',
  )

async function installationOf(ctx: Context, version: Promise<string>): Promise<Installation> {
  const { name = '', dir = '' } = ctx.get('profileContext') ?? {}
  const manifest: { dependencies?: Record<string, string> } = JSON.parse(
    await readFile(join(dir, 'package.json'), 'utf8'),
  )
  return { profile: name, spec: manifest.dependencies?.[PACKAGE] ?? 'link:', version: await version }
}

export function releaseRoutes(
  ctx: Context,
  engine: Engine,
  readJson: <Body>(request: Request) => Promise<Body>,
): Record<string, Handler> {
  // Read as the plugin starts: an upgrade replaces the file while the old version still runs.
  const version = readVersion()
  return {
    async 'release.status'(request) {
      const check = {
        force: (await readJson<{ force?: boolean }>(request)).force === true,
        installation: await installationOf(ctx, version),
      }
      const status = await engine.call('release.check', { ...check, registries: null })
      const configured = status.due && (await ctx.get('pluginManager')?.registries())
      const registry = configured ? (configured.registry ?? configured.resolved) : null
      return registry ? engine.call('release.check', { ...check, registries: [registry] }) : status
    },

    async 'release.upgrade'(_, { signal, onProgress }) {
      const manager = ctx.get('pluginManager')
      const release = await engine.call('release.begin', await installationOf(ctx, version))
      if (!manager || !release)
        throw Refusal.of(409, 'no-upgrade', 'There is no newer release to install.', '没有可安装的新版本。')
      const requestId = randomUUID()
      const cancel = (): void => void manager.cancelInstall(requestId)
      signal?.addEventListener('abort', cancel)
      const stopListening = ctx.on('plugin-manager/install-log', (log) => {
        const line = log.text?.trim().split('\n').at(-1)
        if (log.requestId === requestId && line)
          onProgress?.({ activity: { en: line, zh: line }, bytes: 0, total: null })
      })
      try {
        const { application, error } = await manager.installBundle(release.tarball, { requestId })
        if (application !== 'failed' && application !== 'cancelled') return { needsRestart: application !== 'applied' }
        const said = error?.diagnostic ?? error?.code ?? application
        throw Refusal.of(
          502,
          'upgrade-failed',
          `DSH's installer did not finish: ${said}`,
          `DSH 的安装程序未能完成：${said}`,
        )
      } finally {
        stopListening()
        signal?.removeEventListener('abort', cancel)
      }
    },

    'release.dismiss': async () => engine.call('release.dismiss', await installationOf(ctx, version)),
  }
}
