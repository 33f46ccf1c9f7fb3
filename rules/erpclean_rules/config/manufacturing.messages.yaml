one-list:
  en: "among or not_among goes with column, and not both."
  zh: "among 与 not_among 只能用其一，且须与 column 同用。"
one-origin:
  en: "a field takes one of column, when and value; of goes only with when."
  zh: "一个字段只能用 column、when、value 之一；of 只能与 when 同用。"
no-role:
  en: 'there is no role "{role}".{hint}'
  zh: "没有名为“{role}”的角色。{hint}"
role-needed:
  en: "fields need a role.{hint}"
  zh: "配置 fields 时必须指定 role。{hint}"
no-field:
  en: "the role {role} has no such field.{hint}"
  zh: "角色 {role} 没有这个字段。{hint}"
field-needed:
  en: "the role {role} needs the field {field}.\n    Add, for example: {field}: YOUR_COLUMN"
  zh: "角色 {role} 必须映射字段 {field}。\n    例如：{field}: 你的列名"
no-join:
  en: 'this table has no join "{join}".{hint}'
  zh: "此表没有名为“{join}”的关联。{hint}"
join-order:
  en: "a join must match on columns of the table itself, or of a join above it."
  zh: "关联只能匹配本表的列，或写在它之前的关联的列。"
not-a-flag:
  en: "when, among and not_among give yes or no, but {field} needs a column."
  zh: "when、among 和 not_among 只能给出是或否，而 {field} 需要一个列。"
condition-clashes:
  en: "this condition does not fit its columns: {reason}."
  zh: "该条件与列的类型不符：{reason}。"
no-rule:
  en: "there is no such rule.{hint}"
  zh: "没有这条规则。{hint}"
no-threshold:
  en: "{rule} has no such threshold.{hint}"
  zh: "{rule} 没有这个阈值。{hint}"
plugin-broke:
  en: "{plugin} could not be loaded: {reason}"
  zh: "无法加载 {plugin}：{reason}"
plugin-empty:
  en: "{plugin} holds no rule. Mark each function with @rule(...), from erpclean_rules.plugins."
  zh: "{plugin} 中没有规则。请用 erpclean_rules.plugins 的 @rule(...) 标记函数。"
plugin-name-taken:
  en: "{rule} is already the id of a rule; choose another."
  zh: "{rule} 已是另一条规则的编号，请换一个。"
plugin-failed:
  en: "Your rule failed: {reason}"
  zh: "自定义规则运行出错：{reason}"
switched-off:
  en: "Rules that are switched off: {rules}."
  zh: "已关闭的规则：{rules}。"
