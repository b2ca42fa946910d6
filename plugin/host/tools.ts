// The engine's chat tools, given to each agent that has DSH's own skill tool.

import { randomUUID } from 'node:crypto'
import type { Prepared, Table, Text, Tool } from '../api.generated'
import type { Conversations } from './conversations'
import type { Agent, Context, Execution, Message, StepDecision } from './dsh'
import type { Engine } from './engine'
import type { Tables } from './tables'

interface ToolParts {
  engine: Engine
  tables: Tables
  conversations: Conversations
  managerTools(): Tool[]
  language(): keyof Text
}

export class ChatTools {
  private readonly ctx: Context
  private readonly parts: ToolParts
  /** Registrations on an agent outlive this plugin, so their disposers are kept. */
  private readonly given = new Map<Agent, Map<string, () => void>>()
  private readonly noted = new WeakSet<Agent>()

  constructor(ctx: Context, parts: ToolParts) {
    this.ctx = ctx
    this.parts = parts
  }

  private async offerTo(agent: Agent): Promise<Table['onDemand']> {
    const ruling = await this.parts.tables.get(this.parts.conversations.ofAgent(agent))
    return typeof ruling === 'object' ? ruling.onDemand : null
  }

  /** The note for an agent's catalog, if it has the tools and skills wait on demand. */
  async noteFor(agent: Agent): Promise<string | undefined> {
    const offer = await this.offerTo(agent)
    return this.given.has(agent) ? offer?.note : undefined
  }

  /** Gives an agent the tools that it should have now, and tells whether they differ from those that it had. */
  async equip(agent: Agent): Promise<boolean> {
    const offer = await this.offerTo(agent)
    const tools = agent.ctx.get('tools')
    if (!tools?.get('skill', agent)) return this.take(agent)
    const wanted = new Map(
      [...this.parts.managerTools(), ...(offer ? [offer.tool] : [])].map((tool) => [JSON.stringify(tool), tool]),
    )
    const given = this.given.get(agent) ?? new Map<string, () => void>()
    this.given.set(agent, given)
    const isSame = given.size === wanted.size && [...wanted.keys()].every((key) => given.has(key))
    for (const [key, dispose] of given) if (!wanted.has(key) && given.delete(key)) dispose()
    for (const [key, tool] of wanted) {
      if (given.has(key)) continue
      const dispose = tools.register({
        ...tool,
        output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
        execute: (parameters, execution) => this.execute(tool.name, parameters, agent, execution),
      })
      given.set(key, dispose)
    }
    return !isSame
  }

  /** Tells whether it had any. */
  take(agent: Agent): boolean {
    for (const dispose of this.given.get(agent)?.values() ?? []) dispose()
    return this.given.delete(agent)
  }

  takeAll(): void {
    for (const agent of this.given.keys()) this.take(agent)
  }

  /** Adds the note after each catalog, and once where there is no catalog to follow. */
  withNote(agent: Agent, decision: StepDecision, note: string | undefined): StepDecision {
    if (!note) this.noted.delete(agent)
    if (!note || decision.kind === 'reject') return decision
    const catalog = decision.messages.findIndex(({ source }) => source.kind === 'skill-catalog')
    if (catalog < 0 && this.noted.has(agent)) return decision
    this.noted.add(agent)
    const message: Message = {
      id: randomUUID(),
      role: 'user',
      content: [{ type: 'text', text: note }],
      source: { kind: 'skillhelm' },
    }
    return {
      ...decision,
      messages: decision.messages.toSpliced(catalog < 0 ? decision.messages.length : catalog + 1, 0, message),
    }
  }

  private async execute(tool: string, parameters: unknown, agent: Agent, execution: Execution): Promise<string> {
    const { engine, conversations } = this.parts
    const options = { actor: 'chat', signal: execution.signal } as const
    const { context } = conversations.ofAgent(agent)
    const prepared = await engine.call(
      'chat.prepare',
      { tool, arguments: parameters ?? {}, context, preview: null },
      options,
    )
    if (prepared.type === 'answer') return prepared.text
    if (!(await this.isApproved(prepared, agent, execution)))
      throw new Error('The user did not approve this. Nothing was changed.')
    return engine.call('chat.run', prepared.call, options)
  }

  private async isApproved(
    { reason, needsUser, call }: Extract<Prepared, { type: 'approval' }>,
    agent: Agent,
    { callId, signal }: Execution,
  ): Promise<boolean> {
    if (this.ctx.get('sandboxPolicy')?.resolve({ session: agent.session }).mode !== 'danger-full-access') {
      const request = { agent, callId, signal, toolName: call.tool, reason: reason.en, displayReason: reason }
      return (await this.ctx.get('approval')?.request(request)) === 'allowed-once'
    }
    if (!needsUser) return true
    // Under full access DSH refuses every approval unseen, so the user is asked a question instead.
    const language = this.parts.language()
    const [yes, no] = language === 'zh' ? (['允许', '拒绝'] as const) : (['Allow', 'Refuse'] as const)
    const questions = [{ id: 'skillhelm', question: reason[language], options: [{ label: no }, { label: yes }] }]
    const reply = await this.ctx
      .get('userQuestions')
      ?.ask({ agent, signal, questions })
      .catch(() => undefined)
    return reply?.answers[0]?.selected?.includes(yes) ?? false
  }
}
