// The Cordis plugin: it wires the engine to DSH's registry, agents and routes.

import type { List, Listing, Text, Tool } from '../api.generated'
import { failureOf } from '../protocol'
import { Conversations } from './conversations'
import { type Context, isAgent, type Registry } from './dsh'
import { Engine } from './engine'
import { Feed } from './feed'
import { installGate } from './gate'
import { gather } from './gather'
import { invalidate } from './internals'
import { registerRoutes } from './routes'
import { survey } from './survey'
import { Tables } from './tables'
import { ChatTools } from './tools'
import { Warmer } from './warmer'

export const name = 'skillhelm'
export const inject = ['skills']

/** If this threw, DSH would go on with every skill on. */
export function apply(ctx: Context, options: unknown): void {
  try {
    start(ctx, options ?? {})
  } catch (error) {
    ctx.logger.warn(`skillhelm: ${failureOf(error).message.en}`)
  }
}

function start(ctx: Context, options: unknown): void {
  const warn = (error: unknown): void => ctx.logger.warn(`skillhelm: ${error instanceof Error ? error.message : error}`)
  const gathered = (work: () => unknown): (() => void) => gather(ctx, work, warn)
  const [engine, feed, conversations, warmer] = [new Engine(), new Feed(), new Conversations(ctx), new Warmer(ctx)]
  const registries = new Map<string, Registry>()
  let introduced: Promise<unknown> = Promise.resolve()
  let managerTools: Tool[] = []
  let language: keyof Text = 'en'
  const ready = (): Promise<unknown> => introduced
  const tables = new Tables(engine, ready)
  const report = async (): Promise<unknown> => engine.call('host.report', await survey(ctx, conversations, registries))
  const reportSoon = gathered(report)

  const gateFault = installGate(ctx, {
    tables,
    conversations,
    onRead({ scope, cwd }, registry) {
      if (!isAgent(scope)) return
      const { mode } = conversations.ofAgent(scope).context
      warmer.noteUse({ mode, folder: cwd })
      if (mode && !registries.has(mode)) reportSoon()
      if (mode) registries.set(mode, registry)
    },
  })
  gateFault.then((fault) => fault && warn(fault.message.en), warn)

  const tools = new ChatTools(ctx, {
    engine,
    tables,
    conversations,
    managerTools: () => managerTools,
    language: () => language,
  })
  ctx.effect(() => () => tools.takeAll())
  const equipAll = (): Promise<unknown> =>
    Promise.all(conversations.live().map((agent) => tools.equip(agent).catch(warn)))
  // Not at once: the change's own answer would wait behind a table for every conversation.
  const equipSoon = gathered(equipAll)
  // The browser caches each `/` menu until it hears this.
  const refreshMenus = gathered(() => ctx.emit('plugin-manager/changed', { reason: 'plugin' }))
  const warmSoon = gathered(() => warmer.warmRecent())

  async function introduce(): Promise<void> {
    // After `apply` has returned: listing the modes waits for the loader, which waits for `apply`.
    await new Promise(setImmediate)
    await report().catch(warn)
    const started = await engine.call('host.start', { options })
    managerTools = started.tools
    if (started.lastUsed) warmer.noteUse(started.lastUsed)
  }

  ctx.effect(() =>
    engine.start({
      warn,
      started() {
        introduced = introduce().catch(warn)
        tables.expire()
        introduced.then(equipAll).then(warmSoon)
        feed.push({ type: 'changed' })
      },
      changed({ policy, files }) {
        if (files) for (const registry of [ctx.skills, ...registries.values()]) invalidate(registry)
        if (policy) {
          tables.expire()
          equipSoon()
          refreshMenus()
        }
        feed.push({ type: 'changed' })
      },
    }),
  )

  ctx.on('skills/change', () => {
    for (const follow of [reportSoon, refreshMenus, warmSoon]) follow()
  })
  ctx.on('agent/created', async ({ agent }) => {
    const { context } = conversations.ofAgent(agent)
    warmer.warm(context).catch(warn)
    await tools.equip(agent).catch(warn)
    // A stored conversation's menu was made without its id, and so without its own rules.
    refreshMenus()
  })
  ctx.on('agent/disposed', ({ agent }) => void tools.take(agent))
  ctx.on('agent-preset/selected', equipAll)
  // DSH lists a step's tools before any hook can wait, so a step right after a change may need them listed again.
  ctx.on(
    'system-prompt/assemble',
    async (_, context, next) => {
      const isStale = isAgent(context.scope) && (await tools.equip(context.scope).catch(warn))
      return (isStale && ctx.get('systemPrompt')?.assemble(context)) || next()
    },
    { prepend: true },
  )
  ctx.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      conversations.markStarted(agent)
      const note = await tools.noteFor(agent).catch((error) => void warn(error))
      return tools.withNote(agent, await next(), note)
    },
    { prepend: true },
  )

  const readList = (request: List): Promise<Listing> =>
    ready().then(() => engine.call('list', request, { actor: 'page' }))
  ctx.inject(['connection'], (connected) => void feed.mount(connected, readList).catch(warn))
  registerRoutes(ctx, {
    engine,
    feed,
    ready,
    async health() {
      // The page is opening, and modes may have been added since the last look.
      reportSoon()
      return { gateFault: await gateFault, closedBecause: tables.closedBecause }
    },
    onPage(pageLanguage) {
      language = pageLanguage === 'zh' ? 'zh' : 'en'
    },
    // DSH watches inside a project's skills only once it has looked at that project.
    onFolder: (folder) => void warmer.warm({ folder }).catch(warn),
  })
}
