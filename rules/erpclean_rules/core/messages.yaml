the-configuration: {en: The configuration, zh: 配置}
one-problem:
  en: "{origin} has a problem. Nothing was written."
  zh: "{origin} 有 1 个问题，未写入任何内容。"
problems:
  en: "{origin} has {count} problems. Nothing was written."
  zh: "{origin} 有 {count} 个问题，未写入任何内容。"
did-you-mean: {en: "\n    Did you mean {names}?", zh: "\n    是否应为 {names}？"}
valid-names: {en: "\n    The choices are: {names}.", zh: "\n    可选：{names}。"}
bad-bound:
  en: '"{value}" is neither a number nor a date such as 2026-01-31.'
  zh: '“{value}”既不是数字，也不是 2026-01-31 这样的日期。'
bounds-reversed: {en: "min ({low}) is above max ({high}).", zh: "min（{low}）大于 max（{high}）。"}
bounds-mixed:
  en: "min and max must both be numbers or both be dates, and fit the column's type."
  zh: "min 和 max 必须同为数字或同为日期，并与该列的类型一致。"
bad-pattern:
  en: "this is not a regular expression: {reason}."
  zh: "这不是有效的正则表达式：{reason}。"
bad-reference:
  en: 'write a reference as TABLE.COLUMN, not "{value}".'
  zh: '引用应写成“表.列”，而不是“{value}”。'
reference-widths:
  en: "columns and to must name the same number of columns."
  zh: "columns 和 to 的列数必须相同。"
