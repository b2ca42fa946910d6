// Stand-ins for GitHub's archive host and skills.sh. The archives are real `git archive` output.

import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { write } from './home.mjs'
import { serve } from './model.mjs'

export async function startSources(box, listed = []) {
  const git = (repository, ...args) =>
    execFileSync(
      'git',
      [
        '-C',
        path.join(box.root, 'github', repository),
        '-c',
        'user.name=Test',
        '-c',
        'user.email=test@example.invalid',
        ...args,
      ],
      { stdio: 'pipe' },
    )
  const requests = []
  const server = await serve((request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1')
    requests.push(url.pathname)
    if (url.pathname === '/api/search')
      return response.end(
        JSON.stringify({ skills: listed.filter(({ name }) => name.includes(url.searchParams.get('q'))) }),
      )
    const [, repository, reference] = url.pathname.match(/^\/([\w-]+\/[\w-]+)\/tar\.gz\/(\w.*)$/) ?? []
    try {
      response.end(git(repository, 'archive', '--format=tar.gz', '--prefix=top/', reference))
    } catch {
      response.writeHead(404).end()
    }
  })
  Object.assign(box.env, { SKILLHELM_GITHUB_MIRROR: server.url, SKILLS_API_URL: server.url })
  return {
    ...server,
    requests,
    /** Commits files to `owner/name`, and returns the repository's folder. */
    push(repository, files) {
      for (const [name, content] of Object.entries(files))
        write(path.join(box.root, 'github', repository, name), content)
      for (const args of [
        ['init', '-q'],
        ['add', '-A'],
        ['commit', '-qm', 'change'],
      ])
        git(repository, ...args)
      return path.join(box.root, 'github', repository)
    },
  }
}
