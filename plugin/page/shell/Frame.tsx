import { QueryClientProvider } from '@tanstack/react-query'
import { Component, type ReactNode } from 'react'
import { page, queries } from '../data/api'
import { LanguageContext, translator } from '../data/text'
import { useView } from '../data/view'
import { Button } from '../ui/controls'
import { closeDialog } from '../ui/Dialog'
import { Banner } from '../ui/feedback'

interface FrameProps {
  language: string
  children: ReactNode
}

/** Surrounds all that goes into a slot. Without it, DSH would leave a blank where drawing failed. */
export class Frame extends Component<FrameProps, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  private readonly reload = (): void => {
    // What was remembered may be what failed.
    useView.setState(useView.getInitialState())
    closeDialog()
    queries.clear()
    this.setState({ error: undefined })
  }

  override render(): ReactNode {
    const language = this.props.language === 'zh' ? 'zh' : 'en'
    page.language = language
    const { error } = this.state
    const t = error && translator(language)
    return (
      <div className="sh sh-frame">
        <LanguageContext.Provider value={language}>
          <QueryClientProvider client={queries}>
            {t ? (
              <Banner tone="error" actions={<Button onClick={this.reload}>{t('Reload', '重新加载')}</Button>}>
                {t('Skills could not be drawn:', '技能页面无法显示：')} {String(error)}
              </Banner>
            ) : (
              this.props.children
            )}
          </QueryClientProvider>
        </LanguageContext.Provider>
      </div>
    )
  }
}
