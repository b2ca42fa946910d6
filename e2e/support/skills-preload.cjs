// The `skills` command imports `glob`, which Node 20 lacks. Nothing that we run calls it.
require('node:fs').promises.glob ??= () => {
  throw new Error('This part of the skills command needs Node 22.')
}
