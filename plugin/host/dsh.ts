// The parts of DSH's public interface that the adapter uses. DSH publishes no types for this version.

import type { Text } from '../api.generated'

export interface SkillSummary {
  name: string
  description: string
  whenToUse?: string
  path?: string
  source: string
  provider: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
}

/** `scope` is an agent, or for a stored conversation its mode's key. */
export interface View {
  cwd?: string
  scope?: object
  signal?: AbortSignal
}

export interface Snapshot {
  skills: SkillSummary[]
  complete: boolean
}

export interface Registry {
  snapshot(view?: View): Promise<Snapshot>
  list(view?: View): Promise<SkillSummary[]>
  get(name: string, view?: View): Promise<SkillSummary | undefined>
}

export interface Agent {
  id: string
  ctx: Context
  session: { header: { cwd?: string; parentSession?: string; origin?: string } }
}

export interface Execution {
  name: string
  arguments?: { name?: unknown }
  agent?: Agent
  callId: string
  signal: AbortSignal
}

export interface Message {
  id: string
  role: 'user'
  content: { type: 'text'; text: string }[]
  source: { kind: string }
}

export type StepDecision = { kind: 'reject' } | { kind: 'enter'; messages: Message[] }

interface ToolDefinition {
  name: string
  description: string
  parameters: unknown
  output: { schema: object; render(parameters: unknown, text: string): Message['content'] }
  execute(parameters: unknown, execution: Execution): Promise<string>
}

export interface Tools {
  get(name: string, scope?: object): unknown
  register(tool: ToolDefinition): () => void
  guard(guard: (execution: Execution) => string | undefined): () => void
}

export interface Presets {
  defaultId: string
  list(): Promise<{ id: string; name?: string; broken?: string }[]>
  acquireScope(id: string): Promise<AsyncDisposable & { key: object }>
  composedPreset(context: Context): string | undefined
}

interface Route {
  path: string
  methods: string[]
  requestBody: 'buffered' | 'streaming'
  fetch(request: Request): Promise<Response>
}

interface Question {
  id: string
  question: string
  options: { label: string }[]
}

interface Services {
  skills: Registry
  tools: Tools
  systemPrompt: { assemble(context: View): Promise<unknown> }
  agents: { list(): Agent[] }
  agentPresets: Presets
  connection: { fetch: { register(route: Route): void } }
  profileContext: { name: string; dir: string }
  sandboxPolicy: { resolve(request: { session: Agent['session'] }): { mode: string } }
  approval: {
    request(
      request: Pick<Execution, 'agent' | 'callId' | 'signal'> & {
        toolName: string
        reason: string
        displayReason: Text
      },
    ): Promise<string>
  }
  userQuestions: {
    ask(request: {
      agent: Agent
      signal: AbortSignal
      questions: Question[]
    }): Promise<{ answers: { selected?: string[] }[] }>
  }
  pluginManager: {
    registries(): Promise<{ registry: string | null; resolved: string | null; fallbackRegistries: string[] }>
    installBundle(
      spec: string,
      options: { requestId: string },
    ): Promise<{ application: string; error?: { code?: string; diagnostic?: string } }>
    cancelInstall(requestId: string): Promise<unknown>
  }
  dshModes: object
}

interface Events {
  'agent/created': (event: { agent: Agent }) => Promise<void>
  'agent/disposed': (event: { agent: Agent }) => void
  'system-prompt/assemble'(assembly: unknown, context: View, next: () => Promise<unknown>): Promise<unknown>
  'agent/pre-step': (step: { agent: Agent }, next: () => Promise<StepDecision>) => Promise<StepDecision>
  'agent-preset/selected': (sessionId: string, mode: string) => void
  'tools/pre-execute': (execution: Execution, next: () => Promise<unknown>) => Promise<unknown>
  'skills/change': () => void
  'plugin-manager/changed': (event: { reason: string }) => void
  'plugin-manager/install-log': (event: { requestId?: string; text?: string }) => void
}

export interface Context {
  skills: Registry
  logger: { warn(message: string): void }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends keyof Services>(names: Name[], use: (context: Context & Pick<Services, Name>) => void): void
  plugin(plugin: unknown): void
  effect(start: () => () => void): void
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): () => void
  emit<Name extends keyof Events>(name: Name, ...parameters: Parameters<Events[Name]>): void
}

export function isAgent(scope: object | undefined): scope is Agent {
  return scope !== undefined && 'session' in scope && 'ctx' in scope
}
