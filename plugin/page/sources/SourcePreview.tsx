// What a source offers, and choosing what to install. Every kind of source comes through here.

import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Destination, Offer, PickedSkill, Preview } from '../../api.generated'
import { useRead } from '../data/api'
import { commit } from '../data/changes'
import { mentions, useText } from '../data/text'
import { useJob } from '../data/useJob'
import { usePageContext } from '../data/view'
import { DestinationSelect } from '../editor/DestinationSelect'
import { Button, SearchBox } from '../ui/controls'
import { Banner, Fault, Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'
import { isHigh } from './Findings'
import { canInstall, OfferRow, OfferText } from './OfferRow'

interface SourcePreviewProps {
  id: string
  back: string
  onBack(): void
  onInstalled(): void
}

export function SourcePreview(props: SourcePreviewProps): ReactNode {
  const [destination, setDestination] = useState<Destination>('dsh')
  const query = useRead(
    'source.list',
    { id: props.id, destination, context: usePageContext() },
    { once: true, smooth: true },
  )
  return (
    <Loaded query={query}>{(preview) => <Chooser {...props} {...{ preview, destination, setDestination }} />}</Loaded>
  )
}

const picksOf = (offers: Offer[]): [string, PickedSkill][] => offers.map(({ path }) => [path, { path }])

function Chooser({
  preview,
  destination,
  setDestination,
  back,
  onBack,
  onInstalled,
}: SourcePreviewProps & {
  preview: Preview
  destination: Destination
  setDestination(next: Destination): void
}): ReactNode {
  const t = useText()
  const job = useJob()
  const context = usePageContext()
  const [filter, setFilter] = useState('')
  const [reading, setReading] = useState<string>()
  const [picks, setPicks] = useState<ReadonlyMap<string, PickedSkill>>(
    () => new Map(picksOf(preview.skills.filter((offer) => offer.selected && !offer.installed && canInstall(offer)))),
  )
  const pick = (path: string, next?: PickedSkill): void =>
    setPicks(new Map(next ? [...picks, [path, next]] : [...picks].filter(([other]) => other !== path)))
  const shown = preview.skills.filter(({ name, path, description }) => mentions(filter, name, path, description))
  const chosen = preview.skills.filter(({ path }) => picks.has(path))
  const unconfirmed = chosen.filter((offer) => offer.findings.some(isHigh) && !picks.get(offer.path)?.acceptRisk)
  const request = (offer: Offer): PickedSkill => {
    const { name, ...rest } = picks.get(offer.path) ?? { path: offer.path }
    if (offer.clash) return rest.replace ? rest : { ...rest, name: name ?? offer.freeName }
    return { ...rest, name: offer.namesake ? name : undefined, replace: false }
  }
  const revision = preview.commit?.slice(0, 8)
  const install = (): unknown =>
    job
      .run(() => commit('source.install', { id: preview.id, picks: chosen.map(request), destination, context }))
      .then((done) => done && onInstalled())
  return (
    <div className="sh-fill">
      <div className="sh-inline">
        <Button icon={ArrowLeft} label={back} onClick={onBack} autoFocus />
        <strong className="sh-clip">{preview.title || t('Uploaded files', '上传的文件')}</strong>
        <span className="sh-note sh-clip">
          {[t.count(preview.skills.length, 'skill', '个技能'), revision && t(`commit ${revision}`, `提交 ${revision}`)]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </div>
      {preview.absent.map((name) => (
        <Banner key={name} tone="warn">
          {t(`This repository no longer has ${name}.`, `此仓库中已没有 ${name}。`)}
        </Banner>
      ))}
      {preview.skills.length > 1 && (
        <div className="sh-toolbar">
          <SearchBox label={t('Filter', '筛选')} value={filter} onChange={setFilter} />
          <Button
            kind="link"
            title={t('All that can be installed under their own names', '所有可以按原名安装的技能')}
            onClick={() => setPicks(new Map([...picksOf(shown.filter(({ inAll }) => inAll)), ...picks]))}
          >
            {t('All', '全选')}
          </Button>
          <Button kind="link" onClick={() => setPicks(new Map())}>
            {t('None', '全不选')}
          </Button>
        </div>
      )}
      <ItemList
        label={t('Skills in this source', '此来源中的技能')}
        items={shown.toSorted((a, b) => Number(b.selected) - Number(a.selected))}
        rowHeight={80}
        identity={filter}
      >
        {(offer) => (
          <OfferRow
            offer={offer}
            pick={picks.get(offer.path)}
            onPick={(next) => pick(offer.path, next)}
            onRead={() => setReading(reading === offer.path ? undefined : offer.path)}
          >
            {reading === offer.path && <OfferText id={preview.id} path={offer.path} />}
          </OfferRow>
        )}
      </ItemList>
      <Fault error={job.error} />
      <footer className="sh-footer">
        <span className="sh-grow sh-faint sh-error">
          {unconfirmed.length > 0 &&
            t('High findings to confirm: ', '有待确认的高风险发现：') +
              unconfirmed
                .slice(0, 5)
                .map(({ name }) => name)
                .join(', ')}
        </span>
        <DestinationSelect value={destination} onChange={setDestination} />
        <Button
          kind="primary"
          disabled={chosen.length === 0 || unconfirmed.length > 0}
          busy={job.isRunning}
          onClick={install}
        >
          {chosen.length > 0 ? t(`Install ${chosen.length}`, `安装 ${chosen.length} 个`) : t('Install', '安装')}
        </Button>
      </footer>
    </div>
  )
}
