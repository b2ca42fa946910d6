import type { ReactNode } from 'react'

export function Markdown({ html }: { html: string }): ReactNode {
  // biome-ignore lint/security/noDangerouslySetInnerHtml: the engine escapes raw HTML, and drops images and non-web links
  return <div className="sh-markdown" dangerouslySetInnerHTML={{ __html: html }} />
}
