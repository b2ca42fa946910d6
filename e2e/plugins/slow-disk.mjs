// Makes listing the user's skill root slow, and logs when each listing starts (+) and ends (-).

import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export const inject = ['fs']

export function apply(ctx) {
  const prototype = Object.getPrototypeOf(ctx.fs)
  const { listDir } = prototype
  const log = (sign) => fs.appendFileSync(path.join(process.env.HOME, 'listings'), sign)
  prototype.listDir = async function (target, ...rest) {
    if (target.displayPath === path.join(process.env.DSH_HOME, 'skills')) {
      log('+')
      await sleep(600)
      log('-')
    }
    return listDir.call(this, target, ...rest)
  }
}
