import type { State } from '../../api.generated'
import type { Translate } from '../data/text'
import type { Option } from '../ui/menus'

export function stateOptions(t: Translate): Option<State>[] {
  return [
    { value: 'on', label: t('On', '开启'), note: t('In the catalog and the / menu', '在技能目录和 / 菜单中') },
    {
      value: 'model',
      label: t('Model', '仅模型'),
      note: t('In the catalog, not in the / menu', '在技能目录中，不在 / 菜单中'),
    },
    { value: 'manual', label: t('Manual', '手动'), note: t('Only when you type /name', '仅在你输入 /名称 时使用') },
    {
      value: 'on-demand',
      label: t('On demand', '按需'),
      note: t('Out of the catalog; the model searches for it', '不在技能目录中，由模型搜索获得'),
    },
    { value: 'off', label: t('Off', '关闭'), note: t('Nobody can use it', '任何人都无法使用') },
  ]
}

export function stateName(t: Translate, state: State): string {
  return stateOptions(t).find(({ value }) => value === state)?.label ?? state
}
