// Every use of DSH's internals. None of this is an extension point, so each use checks before it relies on anything.

import type { ProvidedSkill, ReportedRoot } from '../api.generated'
import type { Registry, SkillSummary, Snapshot, View } from './dsh'

type Candidate = SkillSummary & { rank?: number }
type Listed = Candidate[] | { candidates: Candidate[] }

interface Provider {
  name: string
  ctx?: unknown
  list(view: View): Promise<Listed>
  roots?(cwd: string): Promise<{ path: string; source: string; rank: number; projectRoot?: string }[]>
}

interface Layer {
  providers: { values(): Iterable<{ provider: Provider }> }
  runtime: Map<string, Candidate>
}

interface Internals {
  revision?: number
  invalidateCache?(): void
  layers?: { global?: Layer; scoped?: Map<object, Layer>; chainLayers?(scope?: object): Layer[] }
}

const RUNTIME_RANK = 250
/** DSH's own providers whose answer does not depend on who asks. */
const SCOPE_BLIND_PROVIDERS = ['dsh-office', 'dsh-badge']
const REMEMBERED_SCANS = 16

const inside = (registry: Registry): Internals => registry as Internals
const isFileProvider = (provider: Provider): boolean => provider.constructor.name === 'FileSystemSkillProvider'
const providersOf = (layer: Layer): Provider[] => Array.from(layer.providers.values(), ({ provider }) => provider)

const candidatesOf = (listed: Listed): Candidate[] => (Array.isArray(listed) ? listed : listed.candidates)

/** The global layer, then the scope's, widest first. */
function layersOf(registry: Registry, scope?: object): Layer[] | undefined {
  const { layers } = inside(registry)
  return layers?.global && layers.chainLayers && [layers.global, ...layers.chainLayers(scope)]
}

/** Tells DSH that skill files have changed, sooner than its watcher would. */
export function invalidate(registry: Registry): void {
  inside(registry).invalidateCache?.()
}

/**
 * A view with the same skills whose scan other conversations can share, or `undefined`.
 * DSH caches by scope, so asking as the owner of the narrowest layer, usually the mode, lets one scan serve them all.
 */
function sharedView(registry: Registry, { cwd, scope }: View): View | undefined {
  const layers = layersOf(registry, scope)
  const isBlind = (provider: Provider): boolean =>
    isFileProvider(provider) || SCOPE_BLIND_PROVIDERS.includes(provider.name)
  if (!layers?.flatMap(providersOf).every(isBlind) || inside(registry).revision === undefined) return undefined
  const owner = [...(inside(registry).layers?.scoped ?? [])].find(([, layer]) => layer === layers.at(-1))?.[0]
  const theirs = layersOf(registry, owner)
  return theirs?.length === layers.length && theirs.every((layer, index) => layer === layers[index])
    ? { cwd, scope: owner }
    : undefined
}

/**
 * DSH reads every root again for each folder. This has a file provider read only the project's, and reuse its list of
 * the others until DSH drops its own cache. Deleting the provider's own `list` undoes it.
 */
function reuseOwnRoots(registry: Registry, provider: Provider): void {
  const { list } = provider
  const roots: Provider['roots'] = async (cwd) =>
    (await provider.roots?.(cwd))?.filter((root) => root.projectRoot) ?? []
  const projectOnly: Provider = Object.create(provider, { roots: { value: roots } })
  let known: { revision?: number; listed: Promise<Listed> } | undefined
  let inFlight: Promise<unknown> | undefined

  /** One reading at a time: each holds the whole library, and a burst of changes would start one for every change. */
  async function ofOtherRoots(): Promise<Listed> {
    while (inFlight && known?.revision !== inside(registry).revision) await inFlight
    const { revision } = inside(registry)
    if (known && known.revision === revision) return known.listed
    const listed = list.call(provider, {})
    known = { revision, listed }
    inFlight = listed
      .then(Array.isArray, () => false)
      .then((isComplete) => {
        inFlight = undefined
        if (!isComplete) known = undefined
      })
    return listed
  }

  provider.list = async (view) => {
    const ofProject = await list.call(projectOnly, view).catch(() => undefined)
    // Whether a root is at fault or DSH has changed, its own way has the last word.
    if (!Array.isArray(ofProject)) return list.call(provider, view)
    const others = await ofOtherRoots()
    const candidates = [...ofProject, ...candidatesOf(others)]
    return Array.isArray(others) ? candidates : { ...others, candidates }
  }
}

async function untilAborted<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted()
  const { promise, reject } = Promise.withResolvers<never>()
  const abort = (): void => reject(signal?.reason)
  signal?.addEventListener('abort', abort)
  return Promise.race([work(), promise]).finally(() => signal?.removeEventListener('abort', abort))
}

export type Use = 'catalog' | 'load'
export type Decide = (skill: SkillSummary, use: Use) => SkillSummary

/** Marks a view whose answer is wanted as DSH has it. */
const UNFILTERED = Symbol('unfiltered')
export const unfiltered = (view: View): View => ({ ...view, [UNFILTERED]: true }) as View

/** Puts `decider` between the registry's three reads and their callers. Returns the function that takes it out. */
export function wrapRegistry(
  anyRegistry: Registry,
  decider: (view: View, registry: Registry) => Promise<Decide>,
): () => void {
  const prototype: Registry = Object.getPrototypeOf(anyRegistry)
  const original: Registry = { snapshot: prototype.snapshot, list: prototype.list, get: prototype.get }
  let isActive = true
  let scans: (View & { layers: unknown; revision?: number; result: Promise<Snapshot> })[] = []
  const reusing: WeakRef<Provider>[] = []

  /** Readies the view's file providers, and returns the view to share a scan under, if there is one. */
  function prepare(registry: Registry, view: View): View | undefined {
    for (const provider of layersOf(registry, view.scope)?.flatMap(providersOf) ?? []) {
      const isKnownKind = isFileProvider(provider) && provider.roots && inside(registry).revision !== undefined
      if (!isKnownKind || Object.hasOwn(provider, 'list')) continue
      reuseOwnRoots(registry, provider)
      reusing.push(new WeakRef(provider))
    }
    return sharedView(registry, view)
  }

  /** Unlike DSH, this joins a scan in flight. No caller's signal reaches it, since others may be waiting too. */
  function scan(registry: Registry, view: View): Promise<Snapshot> {
    const { layers, revision } = inside(registry)
    scans = scans.filter((known) => known.layers !== layers || known.revision === revision).slice(-REMEMBERED_SCANS)
    const known = scans.find((other) => other.layers === layers && other.scope === view.scope && other.cwd === view.cwd)
    if (known) return known.result
    const result = original.snapshot.call(registry, view)
    scans.push({ ...view, layers, revision, result })
    const forget = (): void => {
      scans = scans.filter((other) => other.result !== result)
    }
    result.then(({ complete }) => complete || forget(), forget)
    return result
  }

  const decideFor = (view: View, registry: Registry): Promise<Decide> | Decide =>
    UNFILTERED in view ? (skill) => skill : decider(view, registry)

  const wrapped: Registry = {
    async snapshot(this: Registry, view: View = {}) {
      if (!isActive) return original.snapshot.call(this, view)
      const shared = prepare(this, view)
      const found = shared ? untilAborted(() => scan(this, shared), view.signal) : original.snapshot.call(this, view)
      const [snapshot, decide] = await Promise.all([found, decideFor(view, this)])
      return { ...snapshot, skills: snapshot.skills.map((skill) => decide(skill, 'catalog')) }
    },
    async list(this: Registry, view: View = {}) {
      if (!isActive) return original.list.call(this, view)
      const [skills, decide] = await Promise.all([original.list.call(this, unfiltered(view)), decideFor(view, this)])
      return skills.map((skill) => decide(skill, 'load'))
    },
    async get(this: Registry, name: string, view: View = {}) {
      if (!isActive) return original.get.call(this, name, view)
      const shared = prepare(this, view)
      const found = shared
        ? untilAborted(() => scan(this, shared), view.signal).then(() =>
            original.get.call(this, name, { ...view, ...shared }),
          )
        : original.get.call(this, name, view)
      const [skill, decide] = await Promise.all([found, decideFor(view, this)])
      return skill && decide(skill, 'load')
    },
  }
  Object.assign(prototype, wrapped)
  return () => {
    // Where another plugin has wrapped on top, ours stays in its chain and passes everything through.
    isActive = false
    scans = []
    for (const provider of reusing) Reflect.deleteProperty(provider.deref() ?? {}, 'list')
    for (const method of ['snapshot', 'list', 'get'] as const) {
      if (prototype[method] === wrapped[method]) Object.assign(prototype, { [method]: original[method] })
    }
  }
}

export interface Supply {
  roots: ReportedRoot[] | null
  provided: ProvidedSkill[]
  fault: string | null
}

function provided(skill: Candidate, layer: number, root: string | null = null): ProvidedSkill {
  const { name, description, whenToUse = null, path = null, provider, source, rank = RUNTIME_RANK, invocation } = skill
  return { name, description, whenToUse, path, root, provider, source, rank, layer, ...invocation }
}

/** One root alone, through a provider without watchers. The engine cannot see into DSH's own executable. */
async function listPackagedRoot(
  provider: Provider,
  path: string,
  { source, rank }: Pick<ReportedRoot, 'source' | 'rank'>,
): Promise<Candidate[]> {
  const Bare = provider.constructor as new (context: unknown, control: object, config: object) => Provider
  const root = source === 'bundled' ? { bundledSkillDir: path } : { customSkillDirs: [path] }
  const control = { signal: new AbortController().signal, invalidate: (): void => {} }
  const bare = new Bare(provider.ctx, control, {
    providerName: provider.name,
    includeDefaultRoots: false,
    watch: false,
    ...root,
  })
  return candidatesOf(await bare.list({})).map((skill) => ({ ...skill, rank }))
}

/** Where a scope's skills come from, found without scanning the user's roots. `skip` leaves out wider layers. */
export async function supplyOf(registry: Registry, scope?: object, skip?: 'wider'): Promise<Supply> {
  const layers = layersOf(registry, scope)
  if (!layers) {
    const { skills } = skip ? { skills: [] } : await registry.snapshot(unfiltered({ scope }))
    return {
      roots: null,
      provided: skills.filter((skill) => skill.provider !== 'filesystem').map((skill) => provided(skill, 1)),
      fault: null,
    }
  }
  const supply = { roots: [] as ReportedRoot[], provided: [] as ProvidedSkill[], fault: null as string | null }
  for (const [depth, layer] of layers.entries()) {
    if (skip && (!scope || inside(registry).layers?.scoped?.get(scope) !== layer)) continue
    supply.provided.push(...Array.from(layer.runtime.values(), (skill) => provided(skill, depth)))
    for (const provider of providersOf(layer)) {
      const add = async (list: () => Promise<Candidate[]>, root?: string): Promise<void> => {
        try {
          supply.provided.push(...(await list()).map((skill) => provided(skill, depth, root)))
        } catch (error) {
          supply.fault = error instanceof Error ? error.message : String(error)
        }
      }
      const roots = isFileProvider(provider) && !skip ? await provider.roots?.(process.cwd()) : undefined
      if (!roots) await add(async () => candidatesOf(await provider.list({ scope })))
      for (const { path, source, rank } of roots ?? []) {
        const standing = { provider: provider.name, source, rank, layer: depth }
        supply.roots.push({ path, ...standing })
        const isPackaged = /node_modules|\.asar/.test(path) && !source.startsWith('project')
        if (isPackaged) await add(() => listPackagedRoot(provider, path, standing), path)
      }
    }
  }
  return supply
}
