import type { ReactNode } from 'react'
import type { FileText } from '../../api.generated'
import { useRead } from '../data/api'
import { notifyFailure } from '../data/changes'
import { useText } from '../data/text'
import { Button } from '../ui/controls'
import { Ask, closeDialog } from '../ui/Dialog'
import { Hunks } from '../ui/Diff'
import { Loaded } from '../ui/feedback'

interface ChangedProps {
  base: string
  mine: string
  now: FileText
  write(text: string, base: string | null): Promise<void>
  discard(): void
}

export function ChangedElsewhere({ base, mine, now, write, discard }: ChangedProps): ReactNode {
  const t = useText()
  const query = useRead('draft.reconcile', { base, mine, theirs: now.text ?? '' }, { once: true })
  const merged = query.data?.merged
  const overwrite = t('Overwrite with mine', '用我的覆盖')
  return (
    <Ask
      title={t('This file changed while you were editing', '编辑期间此文件被修改了')}
      action={merged ? t('Keep both', '合并双方的修改') : overwrite}
      disabled={!query.data}
      onConfirm={() => write(merged ?? mine, now.hash)}
    >
      <p className="sh-note">
        {t(
          'From the file as it is now (−) to your draft (+). The file is kept as a version whatever you choose.',
          '从文件当前内容（−）到你的草稿（+）。无论如何选择，当前文件都会保留为一个版本。',
        )}
      </p>
      <Loaded query={query}>{({ hunks }) => <Hunks hunks={hunks} />}</Loaded>
      <div className="sh-actions">
        {merged && <Button onClick={() => write(mine, now.hash).then(closeDialog, notifyFailure)}>{overwrite}</Button>}
        <Button onClick={() => Promise.resolve(discard()).then(closeDialog)}>
          {t('Discard mine', '放弃我的修改')}
        </Button>
      </div>
    </Ask>
  )
}
