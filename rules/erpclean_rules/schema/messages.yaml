required:
  en: "{column} is blank, but it is required."
  zh: "{column} 为空，但该字段必填。"
blank-is-usual:
  en: '{column} is NOT NULL, but {blanks} rows leave it blank, so that is taken to mean "none". Declare "required: true" to flag them.'
  zh: "{column} 虽为 NOT NULL，但有 {blanks} 行留空，故视为“无”。如需逐行标出，请声明 required: true。"
unparseable:
  en: '{column} is "{value}", which is not {expected}.'
  zh: "{column} 为“{value}”，不是{expected}。"
a-integer: {en: a whole number, zh: 整数}
a-number: {en: a number, zh: 数字}
a-date: {en: a date, zh: 日期}
a-boolean: {en: yes or no, zh: 是/否值}
below:
  en: "{column} is {value}, below the minimum of {bound}."
  zh: "{column} 为 {value}，低于下限 {bound}。"
above:
  en: "{column} is {value}, above the maximum of {bound}."
  zh: "{column} 为 {value}，高于上限 {bound}。"
not-listed:
  en: '{column} is "{value}", but must be one of {allowed}.'
  zh: "{column} 为“{value}”，但只能是 {allowed} 之一。"
pattern:
  en: '{column} is "{value}", which does not fit the pattern {pattern}.'
  zh: "{column} 为“{value}”，不符合格式 {pattern}。"
duplicate:
  en: '{count} rows have {columns} "{value}", which should be unique.'
  zh: "有 {count} 行的 {columns} 同为“{value}”，但它应当唯一。"
unknown:
  en: '{columns} is "{value}", but {master} has no row with that {to}.'
  zh: "{columns} 为“{value}”，但 {master} 中没有该 {to}。"
master-unread:
  en: "{master}, which it refers to, could not be read."
  zh: "无法读取其引用的 {master}。"
master-partial:
  en: "{count} rows refer to codes outside the part of {master} that was read."
  zh: "有 {count} 行引用的编码不在 {master} 已读取的范围内。"
empty:
  en: '{table} has no rows; if that is right, declare it "optional: true".'
  zh: "{table} 没有任何行；如属正常，请声明 optional: true。"
short:
  en: "{table} has {rows} rows, but its control total is {total}."
  zh: "{table} 有 {rows} 行，但控制总数为 {total}。"
check-failed:
  en: "The row breaks the check {condition}: {values}."
  zh: "该行不满足条件 {condition}：{values}。"
check-broke:
  en: "The check {condition} could not be worked out: {reason}."
  zh: "无法计算条件 {condition}：{reason}。"
check-clashes:
  en: "this check does not fit its columns: {reason}.\n    Declare the type of each under columns, or put text in 'single quotes'."
  zh: "该条件与列的类型不符：{reason}。\n    请在 columns 下声明各列的 type，或给文本加上单引号。"
