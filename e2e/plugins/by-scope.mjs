// A provider for everyone whose answer depends on who asks, which a shared scan would get wrong.

export const inject = ['skills']

export function apply(ctx) {
  const invocation = { modelInvocable: true, userInvocable: true }
  ctx.skills.registerProvider(() => ({
    name: 'by-scope',
    async list({ scope }) {
      const name = scope?.session && `for-${scope.id.replace(/[^a-z0-9]/g, '')}`
      return name
        ? [{ name, description: 'Yours.', source: 'remote', provider: 'by-scope', rank: 300, invocation }]
        : []
    },
    get: async (candidate) => ({ ...candidate, content: 'Yours.' }),
  }))
}
