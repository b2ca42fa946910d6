// The web interface of DeepSeek's PyPI wheel cannot resolve one of its own packages. This points it at the copy
// inside the executable. It is for that wheel alone, and is no part of the plugin.
const PICKER = '@deepseek-ai/dsh-host-directory-picker'

// Optional, since child processes on an older Node inherit NODE_OPTIONS.
require('node:module').registerHooks?.({
  resolve(specifier, context, next) {
    if (specifier !== PICKER || !context.parentURL?.includes('/dsh-api-workspace-controller/'))
      return next(specifier, context)
    const url = context.parentURL.replace(
      /dsh-web-app\/.*/,
      `dsh-host-directory-picker-browse/node_modules/${PICKER}/lib/index.js`,
    )
    return { shortCircuit: true, url }
  },
})
