// Another plugin: one skill that is not a file, and private skills for conversations in a folder named "private".

export const inject = ['skills']

export function apply(ctx) {
  const skill = (name) => ({ name, description: `About ${name}.`, source: 'runtime', content: `Body of ${name}.` })
  ctx.skills.register(skill('in-memory'))
  ctx.on('agent/created', ({ agent }) => {
    if (agent.session.header.cwd?.endsWith('private')) agent.ctx.get('skills').register(skill('only-mine'))
  })
}
