import './settings.css'
import { type ReactNode, useState } from 'react'
import { useRead } from '../data/api'
import { change, notifyFailure } from '../data/changes'
import { useText } from '../data/text'
import type { SlotProps } from '../dsh'
import { folderName } from '../library/Toolbar'
import { ScopePanel } from '../scopes/ScopePanel'
import { Button, Line, Switch } from '../ui/controls'
import { Loaded } from '../ui/feedback'
import { Select } from '../ui/menus'
import { checkForRelease } from './Release'

function Address({
  title,
  note,
  value,
  onSave,
}: {
  title: string
  note: string
  value: string
  onSave(value: string): void
}): ReactNode {
  return (
    <Line title={title} note={note}>
      <input
        key={value}
        className="sh-input"
        aria-label={title}
        placeholder="https://"
        defaultValue={value}
        onBlur={({ target }) => target.value !== value && onSave(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      />
    </Line>
  )
}

export function SettingsSection({ close, openPage, useWorkspaces }: SlotProps & { openPage(): void }): ReactNode {
  const t = useText()
  const { data: overview } = useRead('overview', { context: { workspace: null } })
  const settings = useRead('settings.get', {})
  const workspaces = useWorkspaces?.((state) => state.items) ?? []
  const [workspace, setWorkspace] = useState<string | null>(null)
  const folders = [...new Set([...workspaces.map(({ path }) => path), ...(overview?.projects ?? [])])]
  const checks = t('Check for new releases', '检查新版本')
  return (
    <div className="sh-stack sh-settings">
      <div className="sh-inline">
        <h2 className="sh-grow">{t('Skills', '技能')}</h2>
        <Button onClick={() => [close?.(), openPage()]}>{t('Open the Skills page', '打开技能页面')}</Button>
      </div>
      <Line
        title={t('Switches for', '开关范围')}
        note={workspace ?? t('Every mode, workspace and conversation', '所有模式、工作区和对话')}
      >
        <Select
          label={t('Switches for', '开关范围')}
          value={workspace}
          onChange={setWorkspace}
          options={[
            { value: null, label: t('Everywhere', '全局') },
            ...folders.map((path) => ({ value: path, label: folderName(path), note: path })),
          ]}
        />
      </Line>
      <div className="sh-settings-panel">
        <ScopePanel key={workspace} scope={workspace ? { workspace } : 'global'} context={{ workspace }} />
      </div>
      <Loaded query={settings}>
        {({ githubMirror, storeUrl, checkForReleases }) => (
          <div>
            <Address
              title={t('GitHub mirror', 'GitHub 镜像')}
              note={t(
                'In place of codeload.github.com. It never gets your token.',
                '用于替代 codeload.github.com，不会收到你的令牌。',
              )}
              value={githubMirror}
              onSave={(githubMirror) => change('settings.change', { githubMirror })}
            />
            <Address
              title={t('Store address', '商店地址')}
              note={t('In place of skills.sh.', '用于替代 skills.sh。')}
              value={storeUrl}
              onSave={(storeUrl) => change('settings.change', { storeUrl })}
            />
            <Line
              title={checks}
              note={t(
                `Skillhelm ${overview?.version ?? ''}. At most every 12 hours.`,
                `Skillhelm ${overview?.version ?? ''}，最多每 12 小时一次。`,
              )}
            >
              <Button onClick={() => checkForRelease().catch(notifyFailure)}>{t('Check now', '立即检查')}</Button>
              <Switch
                label={checks}
                checked={checkForReleases}
                onChange={(checkForReleases) => change('settings.change', { checkForReleases })}
              />
            </Line>
          </div>
        )}
      </Loaded>
    </div>
  )
}
