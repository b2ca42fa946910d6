import './editor.css'
import { type ComponentType, lazy, type ReactNode, Suspense } from 'react'
import { Loading } from '../ui/feedback'
import type { CodeEditorProps } from './CodeEditor'

const CodeEditor = lazy(() => hostRequire.async<{ default: ComponentType<CodeEditorProps> }>('./client.editor.js'))

export function Code(props: CodeEditorProps): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <CodeEditor {...props} />
    </Suspense>
  )
}
