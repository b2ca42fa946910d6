import './sources.css'
import type { ReactNode } from 'react'
import type { Finding } from '../../api.generated'
import { useText } from '../data/text'
import { Checkbox, Tag } from '../ui/controls'

const SHOWN = 300

export const isHigh = ({ severity }: Finding): boolean => severity === 'high'

export function Findings({ findings, withCaveat }: { findings: Finding[]; withCaveat?: boolean }): ReactNode {
  const t = useText()
  const tags = {
    high: <Tag tone="error">{t('High', '高风险')}</Tag>,
    warn: <Tag tone="warn">{t('Warning', '警告')}</Tag>,
    info: <Tag>{t('Info', '信息')}</Tag>,
  }
  if (findings.length === 0 && !withCaveat) return null
  return (
    <div className="sh-stack sh-tight">
      {findings.slice(0, SHOWN).map(({ severity, path, line, message, excerpt }) => (
        <div key={`${path}:${line}:${message.en}`} className="sh-finding">
          {tags[severity]}
          <div className="sh-grow">
            {t(message)} <code className="sh-faint">{`${path}:${line}`}</code>
            {severity !== 'info' && excerpt && <code className="sh-code">{excerpt}</code>}
          </div>
        </div>
      ))}
      {findings.length > SHOWN && <p className="sh-note">+{findings.length - SHOWN}</p>}
      {withCaveat && (
        <p className="sh-note">
          {findings.length === 0 && t('No known pattern was found. ', '未发现已知模式。')}
          {t(
            'A review looks for known patterns only, and cannot vouch for a skill.',
            '审查只能发现已知模式，不能为技能担保。',
          )}
        </p>
      )}
    </div>
  )
}

/** The confirmation of its own that a high finding needs. */
export function AcceptRisk({
  name,
  checked,
  onChange,
}: {
  name: string
  checked: boolean
  onChange(checked: boolean): void
}): ReactNode {
  const t = useText()
  return (
    <Checkbox checked={checked} onChange={onChange}>
      <span className="sh-error">
        {t(`I have read the high findings in ${name}, and accept them`, `我已阅读 ${name} 的高风险发现，并确认接受`)}
      </span>
    </Checkbox>
  )
}
