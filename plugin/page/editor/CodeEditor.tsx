// CodeMirror. It is a chunk of its own, fetched when an editor first opens.

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { markdown } from '@codemirror/lang-markdown'
import { yamlFrontmatter } from '@codemirror/lang-yaml'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { lintGutter, setDiagnostics } from '@codemirror/lint'
import { searchKeymap } from '@codemirror/search'
import { EditorState } from '@codemirror/state'
import { EditorView, keymap, lineNumbers } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { type ReactNode, useEffect, useRef } from 'react'

export interface Mark {
  line: number
  severity: 'error' | 'warning'
  message: string
}

export interface CodeEditorProps {
  /** The file's name. */
  label: string
  value: string
  readOnly?: boolean
  marks?: Mark[]
  onChange(value: string): void
}

const THEME = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '12px' },
    '.cm-scroller': { fontFamily: 'var(--ds-font-family-code)', lineHeight: '19px' },
    '.cm-content': { caretColor: 'var(--sh-text)', padding: '8px 0' },
    '.cm-gutters': { background: 'none', border: 'none', color: 'var(--sh-grey)' },
    '.cm-panels, .cm-tooltip': {
      background: 'var(--sh-surface)',
      color: 'var(--sh-text)',
      border: '1px solid var(--sh-line)',
    },
    '.cm-button, .cm-textfield': { background: 'var(--sh-fill)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.heading, tags.strong], fontWeight: '600' },
      { tag: [tags.propertyName, tags.link, tags.url], color: 'var(--sh-blue)' },
      { tag: [tags.comment, tags.meta, tags.processingInstruction, tags.monospace], color: 'var(--sh-grey)' },
    ]),
  ),
]

export default function CodeEditor({ label, value, readOnly = false, marks, onChange }: CodeEditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>()
  const latest = useRef({ value, onChange })
  latest.current = { value, onChange }

  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest.current.value,
      extensions: [
        THEME,
        history(),
        lineNumbers(),
        lintGutter(),
        EditorView.lineWrapping,
        EditorState.readOnly.of(readOnly),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        label.endsWith('.md') ? yamlFrontmatter({ content: markdown() }) : [],
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && !state.doc.eq(state.toText(latest.current.value)))
            latest.current.onChange(state.doc.toString())
        }),
      ],
    })
    view.current = editor
    return () => editor.destroy()
  }, [label, readOnly])

  useEffect(() => {
    const { state } = view.current ?? {}
    if (state && !state.doc.eq(state.toText(value)))
      view.current?.dispatch({ changes: { from: 0, to: state.doc.length, insert: value } })
  }, [value])

  useEffect(() => {
    const { state } = view.current ?? {}
    if (!state) return
    const diagnostics = (marks ?? []).map(({ line, ...rest }) => {
      const { from, to } = state.doc.line(Math.min(line, state.doc.lines))
      return { from, to, ...rest }
    })
    view.current?.dispatch(setDiagnostics(state, diagnostics))
  }, [marks])

  return <div ref={parent} className="sh-editor" />
}
