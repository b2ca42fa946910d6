import { memo, type ReactNode, useId, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Filter, Overview, Sort } from '../../api.generated'
import { call, reload } from '../data/api'
import { notifyFailure } from '../data/changes'
import { useText } from '../data/text'
import { setFilter, setView, useView } from '../data/view'
import { ScopePanel } from '../scopes/ScopePanel'
import { stateOptions } from '../scopes/states'
import { UpdatesDialog } from '../sources/UpdatesDialog'
import { Button, Field, SearchBox } from '../ui/controls'
import { Ask, Dialog, showDialog } from '../ui/Dialog'
import { useShortcut } from '../ui/keyboard'
import { type Option, Select } from '../ui/menus'

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

async function openProject(path: string): Promise<void> {
  setView({ project: await call('project.open', { path }), open: null })
  reload()
}

function ProjectDialog(): ReactNode {
  const t = useText()
  const [path, setPath] = useState('')
  const hint = t(
    'Its .dsh/skills and .agents/skills are listed too, and its workspace rules apply.',
    '会同时列出其 .dsh/skills 和 .agents/skills 中的技能，并应用其工作区规则。',
  )
  return (
    <Ask
      title={t('Show a project', '查看项目')}
      action={t('Show', '查看')}
      disabled={!path.trim()}
      onConfirm={() => openProject(path)}
    >
      <Field label={t('Project folder', '项目文件夹')} hint={hint} value={path} onChange={setPath} />
    </Ask>
  )
}

function FilterSelect<Key extends 'source' | 'tag' | 'state'>({
  name,
  label,
  options,
}: {
  name: Key
  label: string
  options: Option<Filter[Key]>[]
}): ReactNode {
  const t = useText()
  const value = useView((view) => view.filter[name])
  const all = { value: undefined, label: t('All', '全部') }
  return (
    <Select<Filter[Key] | undefined>
      quiet={!value}
      label={label}
      text={value ? undefined : label}
      value={value}
      options={[all, ...options]}
      onChange={(next) => setFilter({ [name]: next })}
    />
  )
}

/** Apart from the toolbar, so that a keystroke draws none of its menus. */
function Search(): ReactNode {
  const t = useText()
  const text = useView((view) => view.filter.text ?? '')
  const id = useId()
  useShortcut('/', () => document.getElementById(id)?.focus())
  return (
    <SearchBox
      id={id}
      aria-keyshortcuts="/"
      label={t('Search skills', '搜索技能')}
      value={text}
      onChange={(next) => setFilter({ text: next })}
    />
  )
}

export const Toolbar = memo(({ overview, workspaces }: { overview?: Overview; workspaces: string[] }): ReactNode => {
  const t = useText()
  const [tag, sort, columns, project] = useView(
    useShallow((view) => [view.filter.tag, view.sort, view.columns, view.project] as const),
  )
  const { sources = [], tags = [], modes = [], projects = [], installedFromSources = 0 } = overview ?? {}
  const folders = [...new Set([...projects, ...workspaces])].map((path) => ({
    value: path,
    label: folderName(path),
    note: path,
  }))
  const sorts: Option<Sort>[] = [
    { value: 'name', label: t('Name', '名称') },
    { value: 'tokens', label: t('Catalog tokens', '目录 token 数') },
    { value: 'body-tokens', label: t('Instruction tokens', '指令 token 数') },
    { value: 'modified', label: t('Last changed', '最近修改') },
  ]
  const views: Option<typeof columns>[] = [
    { value: 'modes', label: t('All modes', '所有模式') },
    {
      value: 'global',
      label: t('Everywhere', '全局'),
      note: t('One switch for every mode and conversation', '用一个开关控制所有模式和对话'),
    },
    ...modes.map(({ id, name }, index) => ({ value: `mode:${id}` as const, label: t(name), apart: index === 0 })),
  ]
  const showDefaults = (workspace: string): void =>
    showDialog(
      <Dialog title={t(`Defaults for ${folderName(workspace)}`, `${folderName(workspace)} 的默认技能`)} large>
        <ScopePanel scope={{ workspace }} context={{ workspace }} />
      </Dialog>,
    )
  return (
    <div className="sh-toolbar">
      <Search />
      <FilterSelect
        name="source"
        label={t('Source', '来源')}
        options={sources.map(({ source, name, count }) => ({ value: source, label: `${t(name)} (${count})` }))}
      />
      {(tags.length > 0 || tag) && (
        <FilterSelect name="tag" label={t('Tag', '标签')} options={tags.map((value) => ({ value, label: value }))} />
      )}
      <FilterSelect name="state" label={t('State', '状态')} options={stateOptions(t)} />
      <Select
        quiet={!project}
        label={t('Project', '项目')}
        text={project ? folderName(project) : t('Project', '项目')}
        value={project}
        options={[{ value: null, label: t('None', '无') }, ...folders]}
        extra={[
          { label: t('Another folder…', '其他文件夹…'), apart: true, onSelect: () => showDialog(<ProjectDialog />) },
        ]}
        onChange={(path) => (path ? openProject(path).catch(notifyFailure) : setView({ project: null, open: null }))}
      />
      <Select
        quiet={sort === 'name'}
        label={t('Sort', '排序')}
        text={sort === 'name' ? t('Sort', '排序') : undefined}
        value={sort}
        options={sorts}
        onChange={(next) => setView({ sort: next })}
      />
      <Select
        label={t('Switches for', '开关范围')}
        value={columns}
        options={views}
        onChange={(next) => setView({ columns: next })}
      />
      {project && <Button onClick={() => showDefaults(project)}>{t('Workspace defaults…', '工作区默认…')}</Button>}
      {installedFromSources > 0 && (
        <Button onClick={() => showDialog(<UpdatesDialog />)}>{t('Check for updates', '检查更新')}</Button>
      )}
    </div>
  )
})
