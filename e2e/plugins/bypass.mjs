// Makes the registry's reads properties of its own, as a later DSH might, so that the gate cannot wrap them.

export const inject = ['skills']

export function apply(ctx) {
  const { collect } = Object.getPrototypeOf(ctx.skills)
  async function snapshot(view = {}) {
    const { entries, cacheable } = await collect.call(this, view)
    return { skills: [...entries.values()].map(({ candidate }) => candidate), complete: cacheable }
  }
  ctx.skills.snapshot = snapshot
  ctx.skills.list = async function (view) {
    return (await snapshot.call(this, view)).skills
  }
  ctx.skills.get = async function (name, view = {}) {
    const found = (await collect.call(this, view)).entries.get(name)
    return found?.provider.get(found.candidate, view)
  }
  ctx.provide('bypassed', {})
}
