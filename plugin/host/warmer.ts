// Has DSH scan in the background, so that the next step finds its cache full.

import type { Context } from './dsh'
import { unfiltered } from './internals'

/** Each of their modes costs a whole scan after every change to a skill file. */
const KEPT_WARM = 3

interface Place {
  mode?: string | null
  folder?: string | null
}

export class Warmer {
  private readonly ctx: Context
  private recent: Place[] = []

  constructor(ctx: Context) {
    this.ctx = ctx
  }

  noteUse({ mode, folder }: Place): void {
    const others = this.recent.filter((place) => place.mode !== mode || place.folder !== folder)
    this.recent = [{ mode, folder }, ...others].slice(0, KEPT_WARM)
  }

  async warm({ mode, folder }: Place): Promise<void> {
    const presets = this.ctx.get('agentPresets')
    // Without modes this is a single headless turn, which has nobody to be quick for.
    if (!presets) return
    await using lease = await presets.acquireScope(mode ?? presets.defaultId)
    if (this.ctx.get('tools')?.get('skill', lease.key))
      await this.ctx.skills.snapshot(unfiltered({ scope: lease.key, cwd: folder ?? undefined }))
  }

  /** With nothing used yet, the default mode: that also starts DSH's watchers, on which the engine relies. */
  async warmRecent(): Promise<void> {
    for (const place of this.recent.length > 0 ? this.recent : [{}]) await this.warm(place)
  }
}
