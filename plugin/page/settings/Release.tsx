// New releases of Skillhelm itself.

import { type ReactNode, useState } from 'react'
import type { Release, ReleaseStatus } from '../../api.generated'
import { Refusal } from '../../protocol'
import { call, queries, useRead } from '../data/api'
import { notify, notifyFailure } from '../data/changes'
import { useText } from '../data/text'
import { useJob } from '../data/useJob'
import { Button } from '../ui/controls'
import { closeDialog, Dialog, showDialog } from '../ui/Dialog'
import { Banner, JobStatus } from '../ui/feedback'

const STATUS = { force: false }

export async function checkForRelease(): Promise<void> {
  const status = await call('release.status', { force: true })
  queries.setQueryData(['release.status', STATUS], status)
  if (status.fault) throw new Refusal(status.fault)
  const { version } = status.available ?? {}
  if (status.isDevelopment)
    notify({ en: 'A linked development install is never checked.', zh: '以链接方式安装的开发版本不会检查更新。' })
  else if (version)
    notify({
      en: `Skillhelm ${version} is out. Upgrade on the Skills page.`,
      zh: `Skillhelm ${version} 已发布，可在“技能”页面升级。`,
    })
  else notify({ en: `Skillhelm ${status.current} is the newest.`, zh: `Skillhelm ${status.current} 已是最新版本。` })
}

function UpgradeDialog({ release, status }: { release: Release; status: ReleaseStatus }): ReactNode {
  const t = useText()
  const job = useJob()
  const [needsRestart, setNeedsRestart] = useState<boolean>()
  const upgrade = (): unknown =>
    job.run((options) => call('release.upgrade', {}, options)).then((done) => setNeedsRestart(done?.needsRestart))
  return (
    <Dialog title={`Skillhelm ${status.current} → ${release.version}`}>
      <div className="sh-stack sh-scroll">
        {release.notes && <pre className="sh-code">{release.notes}</pre>}
        <p className="sh-note">
          {t(
            "DSH's own installer does this. Your skills and settings stay.",
            '由 DSH 自带的安装程序完成，你的技能和设置都会保留。',
          )}
        </p>
        <JobStatus job={job} />
        {Boolean(job.error) && (
          <p className="sh-note">
            {t('To upgrade by hand:', '手动升级：')} <code>{status.command}</code>
          </p>
        )}
        {needsRestart !== undefined && (
          <Banner>
            {needsRestart
              ? t('Installed. Restart DSH to use it.', '已安装，重启 DSH 后生效。')
              : t('Installed. Reload this page.', '已安装，请刷新此页面。')}
          </Banner>
        )}
      </div>
      <footer className="sh-footer">
        <Button onClick={closeDialog}>{t('Not now', '暂不')}</Button>
        <Button kind="primary" disabled={job.isRunning || needsRestart !== undefined} onClick={upgrade}>
          {t('Upgrade', '升级')}
        </Button>
      </footer>
    </Dialog>
  )
}

export function ReleaseBanner(): ReactNode {
  const t = useText()
  const { data: status, refetch } = useRead('release.status', STATUS, { once: true })
  if (status?.upgraded) {
    const dismiss = (): unknown => call('release.dismiss', {}).then(() => refetch(), notifyFailure)
    return (
      <Banner actions={<Button onClick={dismiss}>{t('OK', '知道了')}</Button>}>
        {t(`Upgraded to Skillhelm ${status.current}. To go back:`, `已升级到 Skillhelm ${status.current}。如需回退：`)}{' '}
        <code>{status.upgraded.back}</code>
      </Banner>
    )
  }
  const release = status?.available
  return (
    release && (
      <Banner
        actions={
          <Button onClick={() => showDialog(<UpgradeDialog release={release} status={status} />)}>
            {t('See what changed…', '查看更新内容…')}
          </Button>
        }
      >
        {t(`Skillhelm ${release.version} is out.`, `Skillhelm ${release.version} 已发布。`)}
      </Banner>
    )
  )
}
