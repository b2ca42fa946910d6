// Tells the engine what only DSH knows: the modes, their roots, and the skills that are not files.

import type { Mode, Report } from '../api.generated'
import type { Conversations } from './conversations'
import type { Context, Registry } from './dsh'
import { supplyOf } from './internals'

/** `registries` holds those of the modes that have one of their own, as they are seen in use. */
export async function survey(
  ctx: Context,
  conversations: Conversations,
  registries: Map<string, Registry>,
): Promise<Report> {
  const presets = ctx.get('agentPresets')
  const describe = async (id: string, name: string | null, key?: object): Promise<Mode> => ({
    id,
    name,
    hasSkillTool: id === '' || Boolean(ctx.get('tools')?.get('skill', key)),
    ...(await supplyOf(registries.get(id) ?? ctx.skills, key)),
  })
  const modes: Mode[] = presets ? [] : [await describe('', null)]
  for (const { id, name = null, broken } of (await presets?.list()) ?? []) {
    if (broken || !presets) {
      modes.push({ id, name, hasSkillTool: false, fault: broken ?? null, roots: [], provided: [] })
      continue
    }
    await using lease = await presets.acquireScope(id)
    modes.splice(id === presets.defaultId ? 0 : modes.length, 0, await describe(id, name, lease.key))
  }
  const sessions: Report['sessions'] = {}
  for (const agent of conversations.live()) {
    const { provided } = await supplyOf(ctx.skills, agent, 'wider')
    if (provided.length > 0) sessions[agent.id] = provided
  }
  return {
    name: ctx.get('profileContext')?.name ?? '',
    profile: { modes, hasModeManager: ctx.get('dshModes') !== undefined },
    sessions,
  }
}
