// From DSH's agents and scopes to the contexts that the engine knows.

import { type Agent, type Context, isAgent, type View } from './dsh'
import type { Asker } from './tables'

export class Conversations {
  private readonly ctx: Context
  private readonly started = new WeakSet<Agent>()
  private readonly folders = new WeakMap<Agent, string>()
  private readonly modes = new WeakMap<object, string | undefined>()

  constructor(ctx: Context) {
    this.ctx = ctx
  }

  live(): Agent[] {
    return this.ctx.get('agents')?.list() ?? []
  }

  markStarted(agent: Agent): void {
    this.started.add(agent)
  }

  /** Rules go by the folder that it started in, so the model cannot leave them by changing directory. */
  ofAgent(agent: Agent, cwd?: string): Asker {
    const { cwd: workspace = null, parentSession: parent = null, origin } = agent.session.header
    // Read each time: a conversation that has not started can change its mode.
    const mode = this.ctx.get('agentPresets')?.composedPreset(agent.ctx) ?? null
    if (cwd) this.folders.set(agent, cwd)
    return {
      context: { mode, workspace, session: agent.id, folder: this.folders.get(agent) ?? workspace },
      session: {
        id: agent.id,
        mode,
        workspace,
        parent,
        isSubagent: origin === 'subagent',
        hasStarted: this.started.has(agent),
      },
    }
  }

  async ofView({ scope, cwd }: View): Promise<Asker> {
    if (isAgent(scope)) return this.ofAgent(scope, cwd)
    return { context: { mode: scope && (await this.modeOf(scope)), workspace: cwd } }
  }

  private async modeOf(key: object): Promise<string | undefined> {
    const presets = this.ctx.get('agentPresets')
    if (presets && !this.modes.has(key)) {
      for (const { id, broken } of await presets.list()) {
        if (broken) continue
        await using lease = await presets.acquireScope(id)
        this.modes.set(lease.key, id)
      }
      if (!this.modes.has(key)) this.modes.set(key, undefined)
    }
    return this.modes.get(key)
  }
}
