// One skill of a source: what it is, and what installing it needs from the user.

import type { ReactNode } from 'react'
import type { Offer, PickedSkill } from '../../api.generated'
import { useRead } from '../data/api'
import { bytes, useText } from '../data/text'
import { Button, Checkbox, Segments, Tag } from '../ui/controls'
import { Loaded } from '../ui/feedback'
import { AcceptRisk, Findings, isHigh } from './Findings'

export const canInstall = (offer: Offer): boolean => !offer.obstacle && !offer.alreadyInDsh

export function OfferText({ id, path }: { id: string; path: string }): ReactNode {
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

export function OfferRow({ offer, pick, onPick, onRead, children }: OfferRowProps): ReactNode {
  const t = useText()
  const { name, path, scripts } = offer
  const high = offer.findings.filter(isHigh)
  const standing =
    (offer.alreadyInDsh && t('Already a DSH skill', '已是 DSH 技能')) ||
    (offer.installed && t('Installed', '已安装')) ||
    (offer.clash && t('Name taken', '名称已占用')) ||
    (offer.duplicate && t('Duplicate', '重复')) ||
    (offer.namesake && t('Same name as another here', '与此处另一技能同名'))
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
          {standing && <Tag title={offer.clash ?? undefined}>{standing}</Tag>}
        </div>
        <div className={offer.obstacle ? 'sh-note sh-error' : 'sh-note sh-clip'} title={offer.description}>
          {offer.obstacle ? t(offer.obstacle) : offer.description}
        </div>
        <div className="sh-faint">
          {[path, t.count(offer.files, 'file', '个文件'), bytes(offer.size)].filter(Boolean).join(' · ')}
        </div>
        {pick && (offer.clash || offer.namesake) && (
          <div className="sh-actions">
            {offer.clash && (
              <Segments
                label={t('The name is taken', '名称已占用')}
                value={pick.replace ? 'replace' : 'rename'}
                onChange={(way) => onPick({ ...pick, replace: way === 'replace' })}
                options={[
                  ['rename', t('New name', '改用新名称')],
                  ['replace', t('Replace, keeping a version', '替换，并保留原版本')],
                ]}
              />
            )}
            {!(offer.clash && pick.replace) && (
              <input
                className="sh-input"
                aria-label={t('New name', '新名称')}
                value={pick.name ?? (offer.clash ? offer.freeName : name)}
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
