// The gate: every read of the skill registry gets its flags from the engine's table. It only looks names up.

import type { Access, Failure, State } from '../api.generated'
import { failureOf, Refusal } from '../protocol'
import type { Conversations } from './conversations'
import type { Agent, Context, Registry, SkillSummary, View } from './dsh'
import { type Decide, wrapRegistry } from './internals'
import type { Ruling, Tables } from './tables'

const NO_ACCESS: Access = { catalog: false, load: false, menu: false }

function ownState({ modelInvocable, userInvocable }: SkillSummary['invocation']): State {
  if (modelInvocable) return userInvocable ? 'on' : 'model'
  return userInvocable ? 'manual' : 'off'
}

function accessTo(ruling: Exclude<Ruling, 'open'>, name: string, own: State): Access {
  if (ruling === 'closed') return NO_ACCESS
  const state = Object.hasOwn(ruling.named, name) ? (ruling.named[name] ?? own) : ruling.others[own]
  return (state && ruling.access[state]) ?? NO_ACCESS
}

export function decideBy(ruling: Ruling): Decide {
  return (skill, use) => {
    const own = ownState(skill.invocation)
    if (
      ruling === 'open' ||
      (own === 'off' && ruling !== 'closed' && ruling.placeholderProviders.includes(skill.provider))
    )
      return skill
    const access = accessTo(ruling, skill.name, own)
    const { modelInvocable, userInvocable } = skill.invocation
    if (modelInvocable === access[use] && userInvocable === access.menu) return skill
    return { ...skill, invocation: { modelInvocable: access[use], userInvocable: access.menu } }
  }
}

interface GateParts {
  tables: Tables
  conversations: Conversations
  onRead(view: View, registry: Registry): void
}

/** Resolves to what is wrong, if the gate does not hold in this DSH. */
export async function installGate(ctx: Context, { tables, conversations, onRead }: GateParts): Promise<Failure | null> {
  installBackstop(ctx, tables, conversations)
  const probe = AbortSignal.abort()
  let probed = 0
  async function decider(view: View, registry: Registry): Promise<Decide> {
    if (view.signal === probe) {
      probed++
      return decideBy('closed')
    }
    try {
      onRead(view, registry)
      return decideBy(await tables.get(await conversations.ofView(view)))
    } catch (error) {
      // A throw here would fail the turn, and passing would serve what is off.
      tables.closedBecause = failureOf(error)
      return decideBy('closed')
    }
  }
  let cause = 'a read of the registry bypassed it'
  try {
    ctx.effect(() => wrapRegistry(ctx.skills, decider))
    // The signal is aborted, so that the check costs no scan.
    const view = { signal: probe }
    const reads = [() => ctx.skills.snapshot(view), () => ctx.skills.list(view), () => ctx.skills.get('probe', view)]
    const passed: boolean[] = []
    for (const read of reads) {
      probed = 0
      await read().catch(() => {})
      passed.push(probed > 0)
    }
    if (passed.every(Boolean)) return null
  } catch (error) {
    cause = String(error)
  }
  return Refusal.of(
    500,
    'gate-failed',
    `Skillhelm cannot filter skills in this DSH (${cause}). Skills that are off may still be listed to the model and in the / menu; the skill tool still refuses them.`,
    `Skillhelm 无法在此 DSH 中过滤技能（${cause}）。已关闭的技能仍可能出现在模型的目录和 / 菜单中，但 skill 工具仍会拒绝加载。`,
  ).failure
}

/** The official way to refuse a load, which holds even where the gate does not. */
function installBackstop(ctx: Context, tables: Tables, conversations: Conversations): void {
  // A guard cannot wait, so the table is fetched just before it runs.
  const rulings = new WeakMap<Agent, Ruling>()
  ctx.on(
    'tools/pre-execute',
    async ({ name, agent }, next) => {
      if (name === 'skill' && agent) rulings.set(agent, await tables.get(conversations.ofAgent(agent)))
      return next()
    },
    { prepend: true },
  )
  ctx.inject(['tools'], ({ tools }) => {
    tools.guard(({ name, agent, arguments: parameters }) => {
      const ruling = name === 'skill' && agent ? (rulings.get(agent) ?? 'closed') : 'open'
      const skill = String(parameters?.name)
      return ruling === 'open' || accessTo(ruling, skill, 'on').load
        ? undefined
        : `skill "${skill}" is not available for model invocation`
    })
  })
}
