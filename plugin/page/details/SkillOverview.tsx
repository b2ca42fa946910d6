import { Fragment, type ReactNode, useState } from 'react'
import type { Details, Scope, ScopeState, SkillRef, Targets, Wish } from '../../api.generated'
import { AudienceDialog } from '../agents/AudienceDialog'
import { useRead } from '../data/api'
import { change, commit, setStates } from '../data/changes'
import { useText } from '../data/text'
import { openSkill } from '../data/view'
import { splitTags } from '../library/BulkActions'
import { StateSelect } from '../scopes/StateControls'
import { stateName } from '../scopes/states'
import { UpdatesDialog } from '../sources/UpdatesDialog'
import { Button, Checkbox, Field, Line, Segments, Switch } from '../ui/controls'
import { Ask, showDialog } from '../ui/Dialog'
import { Banner } from '../ui/feedback'
import { Markdown } from '../ui/Markdown'

interface OverviewProps {
  details: Details
  skill: SkillRef
}

function LabelDialog({ details, skills }: { details: Details; skills: Targets }): ReactNode {
  const t = useText()
  const [displayName, setDisplayName] = useState(details.displayName ?? '')
  const [tags, setTags] = useState(details.tags.join(', '))
  const addTags = splitTags(tags).map((tag) => tag.trim())
  const save = (): unknown =>
    commit('label', { skills, displayName, addTags, removeTags: details.tags.filter((tag) => !addTags.includes(tag)) })
  return (
    <Ask title={details.name} action={t('Save', '保存')} onConfirm={save}>
      <Field
        label={t('Display name', '显示名称')}
        hint={t("The skill's file is not changed.", '不会修改技能文件。')}
        value={displayName}
        onChange={setDisplayName}
      />
      <Field
        label={t('Tags', '标签')}
        hint={t('Separate tags with commas.', '多个标签用逗号分隔。')}
        value={tags}
        onChange={setTags}
      />
    </Ask>
  )
}

/** The state at one scope, whole and as its two channels. */
function StateLine({
  at: { scope, title, cell, unavailable },
  onWish,
}: {
  at: ScopeState
  onWish(scope: Scope, wish: Wish): Promise<void>
}): ReactNode {
  const t = useText()
  if (!cell) return <Line title={t(title)} note={unavailable && t(unavailable)} />
  const channel = (short: string, meaning: string, checked: boolean, [allow, deny]: [Wish, Wish]): ReactNode => (
    <span className="sh-channel sh-faint" title={meaning}>
      {short}
      <Switch
        label={`${t(title)}: ${meaning}`}
        checked={checked}
        disabled={cell.overridden}
        onChange={(isOn) => onWish(scope, isOn ? allow : deny)}
      />
    </span>
  )
  return (
    <Line
      title={t(title)}
      note={`${t(cell.reason)}${cell.pinned ? t(' Mode Manager pins a saved version.', '模式管理器固定了一个已保存的版本。') : ''}`}
    >
      {channel(t('Model', '模型'), t('the model may use it', '模型可以使用'), cell.access.load, [
        'allow-model',
        'deny-model',
      ])}
      {channel(t('/ menu', '/ 菜单'), t('show in the / menu', '显示在 / 菜单中'), cell.access.menu, [
        'allow-menu',
        'deny-menu',
      ])}
      <div className="sh-state">
        <StateSelect
          label={t(`State: ${t(title)}`, `状态：${t(title)}`)}
          cell={cell}
          onWish={(wish) => onWish(scope, wish)}
        />
      </div>
    </Line>
  )
}

function Facts({ details, skill }: OverviewProps): ReactNode {
  const t = useText()
  const { data: usage } = useRead('usage', { name: details.name, context: skill.context }, { once: true })
  const used = usage?.skills[0]
  const { installedFrom: from } = details
  const facts: [string, ReactNode][] = [
    [t('When to use', '使用时机'), details.whenToUse],
    [t('Intro', '简介'), details.intro],
    [t('Detail', '详细介绍'), details.detail],
    [t('Source', '来源'), `${t(details.sourceName)} · ${t(details.formName)}`],
    [t('Provider', '提供方'), details.provider],
    [t('Path', '路径'), details.path && <code key="path">{details.path}</code>],
    [t('Links to', '链接到'), details.linkTarget && <code key="target">{details.linkTarget}</code>],
    [t('Shadows', '遮蔽了'), details.shadows.length > 0 && <code key="shadows">{details.shadows.join('\n')}</code>],
    [
      t('Installed from', '安装自'),
      from && [from.source, from.reference, from.folder, from.commit?.slice(0, 8)].filter(Boolean).join(' · '),
    ],
    [t("File's default", '文件默认'), stateName(t, details.ownState)],
    [
      t('Tokens', 'Token'),
      t(
        `${details.tokens} in the catalog, ${details.bodyTokens} when loaded`,
        `目录中 ${details.tokens} 个，加载时 ${details.bodyTokens} 个`,
      ),
    ],
    [
      t('Last 30 days', '最近 30 天'),
      used?.last
        ? t(`${used.model} by the model, ${used.user} by /name`, `模型加载 ${used.model} 次，/名称 ${used.user} 次`)
        : null,
    ],
    [t('Tags', '标签'), details.tags.join(', ')],
  ]
  return (
    <dl className="sh-facts">
      {facts.map(
        ([label, value]) =>
          value && (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  )
}

export function SkillOverview({ details, skill }: OverviewProps): ReactNode {
  const t = useText()
  const { context } = skill
  const skills: Targets = { paths: [details.id], context }
  const wish = (scope: Scope, to: Wish, allModes = false): Promise<void> =>
    setStates({ names: [details.name], to, scope, context, allModes })
  const audiences: [Details['source'], string][] = [
    ['user-dsh', t('DSH only', '仅 DSH')],
    ['user-agents', t('All agents', '所有智能体')],
  ]
  return (
    <div className="sh-stack sh-scroll">
      <p>{details.description}</p>
      {details.warnings.map(
        (warning) =>
          warning.code !== 'specification' && (
            <Banner key={warning.message.en} tone="warn">
              {t(warning.message)}
            </Banner>
          ),
      )}
      <section>
        <div className="sh-inline">
          <h3 className="sh-grow">{t('State', '状态')}</h3>
          <Button kind="link" onClick={() => wish('global', 'enable', true)}>
            {t('On in all modes', '在所有模式中开启')}
          </Button>
          <Button kind="link" onClick={() => wish('global', 'off')}>
            {t('Off everywhere', '全局关闭')}
          </Button>
        </div>
        {details.states.map((at) => (
          <StateLine key={JSON.stringify(at.scope)} at={at} onWish={wish} />
        ))}
      </section>
      <Facts details={details} skill={skill} />
      <div className="sh-actions">
        {audiences.some(([source]) => source === details.source) && (
          <Segments
            label={t('Who uses it', '使用者')}
            value={details.source}
            options={audiences}
            onChange={(source) =>
              showDialog(
                <AudienceDialog
                  skills={skills}
                  allAgents={source === 'user-agents'}
                  onDone={([moved]) => moved && openSkill(moved)}
                />,
              )
            }
          />
        )}
        <Button onClick={() => showDialog(<LabelDialog details={details} skills={skills} />)}>
          {t('Display name and tags…', '显示名称和标签…')}
        </Button>
        {details.installedFrom && (
          <>
            <Button onClick={() => showDialog(<UpdatesDialog paths={[details.id]} />)}>
              {details.origin?.status === 'changed' ? t('Update…', '更新…') : t('Check for updates', '检查更新')}
            </Button>
            <Checkbox
              checked={details.origin?.pinned ?? false}
              onChange={(pinned) => change('pin', { skills, pinned })}
            >
              {t('Pinned', '固定版本')}
            </Checkbox>
          </>
        )}
      </div>
      {details.html && <h3>{t('Instructions', '指令')}</h3>}
      <Markdown html={details.html} />
    </div>
  )
}
