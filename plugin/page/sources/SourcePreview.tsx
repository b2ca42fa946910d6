// What a source offers, and choosing what to install. Every kind of source comes through here.

import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Destination, Offer, PickedSkill, Preview } from '../../api.generated'
import { useRead } from '../data/api'
import { commit } from '../data/changes'
import { bytes, useText } from '../data/text'
import { useJob } from '../data/useJob'
import { usePageContext } from '../data/view'
import { DestinationSelect } from '../editor/DestinationSelect'
import { Button, Checkbox, SearchBox, Segments, Tag } from '../ui/controls'
import { Banner, Fault, Loaded } from '../ui/feedback'
import { ItemList } from '../ui/VirtualList'
import { AcceptRisk, Findings, isHigh } from './Findings'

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

const canInstall = (offer: Offer): boolean => !offer.obstacle && !offer.alreadyInDsh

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
  const fresh = (offers: Offer[]): [string, PickedSkill][] =>
    offers.filter(canInstall).map(({ path }) => [path, { path }])
  const [picks, setPicks] = useState<ReadonlyMap<string, PickedSkill>>(
    () => new Map(fresh(preview.skills.filter(({ selected }) => selected))),
  )
  const pick = (path: string, next?: PickedSkill): void =>
    setPicks(new Map(next ? [...picks, [path, next]] : [...picks].filter(([other]) => other !== path)))
  const shown = preview.skills.filter(({ name, path, description }) =>
    `${name} ${path} ${description}`.toLowerCase().includes(filter.toLowerCase()),
  )
  const chosen = preview.skills.filter(({ path }) => picks.has(path))
  const unconfirmed = chosen.filter((offer) => offer.findings.some(isHigh) && !picks.get(offer.path)?.acceptRisk)
  const request = (offer: Offer): PickedSkill => {
    const { name = offer.freeName, ...rest } = picks.get(offer.path) ?? { path: offer.path }
    return offer.clash && !rest.replace ? { ...rest, name } : { ...rest, replace: Boolean(offer.clash) }
  }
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
          {[t.count(preview.skills.length, 'skill', '个技能'), preview.commit?.slice(0, 8)].filter(Boolean).join(' · ')}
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
            onClick={() => setPicks(new Map([...fresh(shown.filter(({ duplicate }) => !duplicate)), ...picks]))}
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
          disabled={chosen.length === 0 || unconfirmed.length > 0 || job.isRunning}
          onClick={install}
        >
          {chosen.length > 0 ? t(`Install ${chosen.length}`, `安装 ${chosen.length} 个`) : t('Install', '安装')}
        </Button>
      </footer>
    </div>
  )
}

function OfferText({ id, path }: { id: string; path: string }): ReactNode {
  const query = useRead('source.read', { id, path }, { once: true })
  return (
    <Loaded query={query}>
      {({ text, files, findings }) => (
        <>
          <Findings findings={findings} withCaveat />
          <pre className="sh-faint">
            {files
              .slice(0, 200)
              .map((file) => `${file.path} (${bytes(file.size)})`)
              .join('\n')}
          </pre>
          <pre className="sh-code">{text}</pre>
        </>
      )}
    </Loaded>
  )
}

interface OfferRowProps {
  offer: Offer
  pick?: PickedSkill
  onPick(pick?: PickedSkill): void
  onRead(): void
  children: ReactNode
}

function OfferRow({ offer, pick, onPick, onRead, children }: OfferRowProps): ReactNode {
  const t = useText()
  const { name, path, scripts } = offer
  const high = offer.findings.filter(isHigh)
  return (
    <div className="sh-offer">
      <Checkbox
        label={name}
        checked={pick !== undefined}
        disabled={!canInstall(offer)}
        onChange={(isPicked) => onPick(isPicked ? { path } : undefined)}
      />
      <div className="sh-grow sh-stack sh-tight">
        <div className="sh-line-title">
          <strong>{name}</strong>
          {offer.originalName}
          {high.length > 0 && <Tag tone="error">{t('High finding', '高风险')}</Tag>}
          {offer.findings.length > high.length && (
            <Tag tone="warn">{t.count(offer.findings.length - high.length, 'warning', '条警告')}</Tag>
          )}
          {scripts.length > 0 && (
            <Tag tone="warn" title={scripts.join('\n')}>
              {t.count(scripts.length, 'script', '个脚本')}
            </Tag>
          )}
          {offer.repaired && (
            <Tag tone="blue" title={t(offer.repaired)}>
              {t('Repaired', '已修复')}
            </Tag>
          )}
          {offer.alreadyInDsh ? (
            <Tag>{t('Already a DSH skill', '已是 DSH 技能')}</Tag>
          ) : (
            offer.clash && <Tag title={offer.clash}>{t('Name taken', '名称已占用')}</Tag>
          )}
          {offer.duplicate && <Tag>{t('Duplicate', '重复')}</Tag>}
        </div>
        <div className={offer.obstacle ? 'sh-note sh-error' : 'sh-note sh-clip'} title={offer.description}>
          {offer.obstacle ? t(offer.obstacle) : offer.description}
        </div>
        <div className="sh-faint">
          {[path, t.count(offer.files, 'file', '个文件'), bytes(offer.size)].filter(Boolean).join(' · ')}
        </div>
        {pick && offer.clash && (
          <div className="sh-actions">
            <Segments
              label={t('The name is taken', '名称已占用')}
              value={pick.replace ? 'replace' : 'rename'}
              onChange={(way) => onPick({ ...pick, replace: way === 'replace' })}
              options={[
                ['rename', t('New name', '改用新名称')],
                ['replace', t('Replace, keeping a version', '替换，并保留原版本')],
              ]}
            />
            {!pick.replace && (
              <input
                className="sh-input"
                aria-label={t('New name', '新名称')}
                value={pick.name ?? offer.freeName}
                onChange={(event) => onPick({ ...pick, name: event.target.value })}
              />
            )}
          </div>
        )}
        {pick && high.length > 0 && !children && <Findings findings={high} />}
        {pick && high.length > 0 && (
          <AcceptRisk
            name={name}
            checked={pick.acceptRisk ?? false}
            onChange={(acceptRisk) => onPick({ ...pick, acceptRisk })}
          />
        )}
        {children}
      </div>
      <Button
        kind="link"
        aria-expanded={Boolean(children)}
        aria-label={`${t('Read', '阅读')}: ${name}`}
        onClick={onRead}
      >
        {children ? t('Hide', '收起') : t('Read', '阅读')}
      </Button>
    </div>
  )
}
