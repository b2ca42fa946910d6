import { execFileSync, spawnSync } from 'node:child_process'

const PATIENCE_MS = 75_000

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The median of several samples, each of which is a number of milliseconds. */
export async function sampled(count, sample) {
  const samples = []
  for (let index = 0; index < count; index++) samples.push(await sample(index))
  return median(samples)
}

/** Times a program from its start to its exit. Its output is read, as a pipe's reader would. */
export function timeProgram(box, program, args, cwd = box.project()) {
  const start = performance.now()
  const { status, stderr, stdout, error } = spawnSync(program, args, {
    cwd,
    env: box.env,
    maxBuffer: 2 ** 30,
    timeout: PATIENCE_MS,
  })
  const time = performance.now() - start
  if (error) throw error
  if (status !== 0) throw new Error(`${program} ${args.slice(0, 4).join(' ')}: ${stderr}${stdout.subarray(-500)}`)
  return time
}

/** So that one run does not pay for the writes of the one before. */
export const settleDisk = () => execFileSync('sync')

/** Prints our figure, and each other as a multiple of it. */
export function report(what, ours, others = {}, unit = 'ms') {
  const figure = (value) => `${value.toFixed(value < 10 ? 1 : 0)} ${unit}`
  const compared = Object.entries(others).map(
    ([name, value]) => `${name} ${figure(value)} (${(value / ours).toFixed(1)}×)`,
  )
  console.log(`${what.padEnd(46)}${figure(ours).padStart(12)}   ${compared.join(', ')}`)
}
