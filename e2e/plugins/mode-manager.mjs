// A stand-in for Mode Manager (dsh-modes), which cannot be installed: its service, its action and its placeholders.

export const inject = ['skills', 'agentPresets', 'connection']

export function apply(ctx) {
  const settings = new Map([
    [
      'standard',
      new Map([
        ['theirs-off', 'off'],
        ['theirs-pinned', 'pinned'],
      ]),
    ],
    ['ptc', new Map()],
  ])
  ctx.provide('dshModes', {})
  const entry = ([name, state]) => ({
    name,
    description: `About ${name}.`,
    source: 'runtime',
    provider: 'dsh-modes',
    rank: -1000,
    invocation: { modelInvocable: state !== 'off', userInvocable: state !== 'off' },
  })
  async function mount() {
    for (const [mode, skills] of settings) {
      const { key } = await ctx.agentPresets.acquireScope(mode)
      const provider = {
        name: 'dsh-modes',
        list: async () => [...skills].map(entry),
        get: async (found) => ({ ...found, content: 'The saved version.' }),
      }
      ctx.skills.layers.peek(key).providers.insert('dsh-modes', { provider, order: 0 })
    }
    ctx.skills.invalidateCache()
  }
  setImmediate(mount)
  ctx.connection.fetch.register({
    path: '/api/dsh-modes',
    methods: ['POST'],
    requestBody: 'buffered',
    async fetch(request) {
      const { action, changes = [] } = await request.json()
      if (action === 'list')
        return Response.json({
          ok: true,
          value: Object.fromEntries([...settings].map(([mode, skills]) => [mode, Object.fromEntries(skills)])),
        })
      if (action !== 'setSkillModes') return Response.json({ ok: false, code: 'unknown-action', error: action })
      for (const { preset, skill, enabled } of changes)
        enabled ? settings.get(preset).delete(skill) : settings.get(preset).set(skill, 'off')
      ctx.skills.invalidateCache()
      return Response.json({ ok: true, value: {} })
    },
  })
}
