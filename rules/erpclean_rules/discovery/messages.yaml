finding:
  en: "{subject}, but {evidence}{advice}{mistake}."
  zh: "{subject}，但{evidence}{advice}{mistake}。"
is: {en: '{column} is "{value}"', zh: "{column} 为“{value}”"}
is-blank: {en: "{column} is blank", zh: "{column} 为空"}
advice: {en: '; "{proposed}" would fit', zh: "；改为“{proposed}”即可吻合"}
no-advice: {en: "", zh: ""}
looks-like: {en: ", so it looks like {mistake}", zh: "，疑似{mistake}"}

other-data-shows: {en: ' The other data points to "{proposed}".', zh: "根据其他数据，可能应为“{proposed}”。"}
other-data-blames:
  en: ' The other data points to {column} as the mistake, and to "{proposed}" as its value.'
  zh: "根据其他数据，出错的很可能是 {column}，应为“{proposed}”。"

gave-up:
  en: "The search for undeclared relations failed ({error}), so nothing was judged by them. Please report this."
  zh: "自动发现数据关系时出错（{error}），本次未按这些关系检查。请向我们反馈此问题。"

mistake-pick: {en: a wrong pick from a list, zh: 选错了选项}
mistake-text: {en: text typed in its place, zh: 混入了文字}
mistake-digit: {en: one wrong digit, zh: 输错了一位数字}
mistake-unit: {en: a mix-up of units, zh: 单位混淆}
mistake-sign: {en: a wrong sign, zh: 正负号有误}
mistake-decimal: {en: a decimal slip, zh: 小数点错位}
mistake-swapped: {en: swapped digits, zh: 数字颠倒}
mistake-day-month: {en: day and month swapped, zh: 月日颠倒}
mistake-year: {en: a wrong year, zh: 年份有误}
mistake-typo: {en: a typo, zh: 录入笔误}
mistake-lookalike: {en: a letter and a digit confused, zh: 字母与数字混淆}
mistake-separator: {en: a wrong or missing separator, zh: 分隔符有误或缺失}
mistake-case: {en: "a slip of case, width or spacing", zh: 大小写、全半角或空格有误}

holds:
  en: "{relation} in {held} of {tested} rows"
  zh: "在 {tested} 行中有 {held} 行满足：{relation}"
learned:
  en: "{relation}, in {held} of {tested} rows."
  zh: "{relation}（{tested} 行中有 {held} 行如此）。"
formula: {en: "{formula}", zh: "{formula}"}
balance:
  en: "{column} = the previous {column} {moves}"
  zh: "{column} = 上一笔的 {column} {moves}"
balance-by:
  en: "{column} = the same {by}'s previous {column} {moves}"
  zh: "{column} = 同一 {by} 上一笔的 {column} {moves}"
proportion:
  en: "{column} is in proportion to {base}"
  zh: "{column} 与 {base} 大致成比例"
proportion-by:
  en: "{column} is in proportion to {base} for the same {by}"
  zh: "{by} 相同时，{column} 与 {base} 大致成比例"
proportion-evidence:
  en: "{column} / {base} is {ratio} here, against about {usual} in {peers} similar rows"
  zh: "本行的 {column} 是 {base} 的 {ratio} 倍，而 {peers} 行同类记录约为 {usual} 倍"
share:
  en: "{column} adds up, with that of the other lines, to {master}.{total}"
  zh: "{column} 与其他明细行合计等于 {master}.{total}"
group-sum:
  en: "{terms} adds up to {total} over the rows of one {by}"
  zh: "同一 {by} 各行的 {terms} 合计为 {total}"
copy-evidence:
  en: '{other} is "{value}", and the two agree in {held} of {tested} rows'
  zh: "对应的 {other} 为“{value}”，而两者在 {tested} 行中有 {held} 行一致"
dependency: {en: "{column} follows from {by}", zh: "{column} 由 {by} 决定"}
dependency-evidence:
  en: '{agreeing} of the {size} rows with {group} have {column} "{usual}"'
  zh: "在 {group} 的 {size} 行中，有 {agreeing} 行的 {column} 为“{usual}”"
dependency-against:
  en: '{column} is "{value}" here, while {evidence}'
  zh: "本行的 {column} 为“{value}”，而{evidence}"
filled: {en: "{column} is filled in", zh: "{column} 总有值"}
filled-by: {en: "whether {column} is filled in follows from {by}", zh: "{column} 是否填写由 {by} 决定"}
filled-evidence: {en: "{filled} other rows have a value", zh: "其他 {filled} 行都有值"}
filled-by-evidence:
  en: "{filled} other rows with {group} have a value"
  zh: "同为 {group} 的其他 {filled} 行都有值"
peers: {en: "{column} keeps to its usual size", zh: "{column} 的大小处于常见范围"}
peers-by:
  en: "{column} is of similar size for the same {by}"
  zh: "{by} 相同时，{column} 的大小相近"
peers-evidence:
  en: "its {peers} values are usually from {low} to {high}"
  zh: "该列的 {peers} 个值通常在 {low} 到 {high} 之间"
peers-by-evidence:
  en: "in the {peers} rows with {group} it is usually from {low} to {high}"
  zh: "同为 {group} 的 {peers} 行通常在 {low} 到 {high} 之间"
offset-days:
  en: "{second} is {count} days after {first}"
  zh: "{second} 比 {first} 晚 {count} 天"
offset-workdays:
  en: "{second} is {count} working days after {first}"
  zh: "{second} 比 {first} 晚 {count} 个工作日"
offset-months:
  en: "{second} is {count} months after {first}"
  zh: "{second} 比 {first} 晚 {count} 个月"
offset-month-ends:
  en: "{second} is the end of the month, {count} months after {first}"
  zh: "{second} 是 {first} 之后第 {count} 个月的月末"
offset-years:
  en: "{second} is {count} years after {first}"
  zh: "{second} 比 {first} 晚 {count} 年"
offset-weeks:
  en: "{second} is {count} weeks after {first}"
  zh: "{second} 比 {first} 晚 {count} 周"
offset-hours:
  en: "{second} is {count} hours after {first}"
  zh: "{second} 比 {first} 晚 {count} 小时"
offset-minutes:
  en: "{second} is {count} minutes after {first}"
  zh: "{second} 比 {first} 晚 {count} 分钟"
same-date: {en: "{second} equals {first}", zh: "{second} 与 {first} 相同"}
window:
  en: "{second} is about {low} to {high} days after {first}"
  zh: "{second} 通常比 {first} 晚 {low} 到 {high} 天"
order: {en: "{second} is not before {first}", zh: "{second} 不早于 {first}"}
in-sequence:
  en: "{column} is close to that of the neighbouring rows by {key}"
  zh: "按 {key} 排列时，{column} 与相邻各行相近"
era: {en: "{column} lies in or near {low} to {high}", zh: "{column} 在 {low} 至 {high} 年前后"}
spelling: {en: "{column} keeps to its usual spellings", zh: "{column} 使用常见写法"}
spelling-evidence:
  en: "only {rare} row(s) spell it so, while {common} use a very similar spelling"
  zh: "这种写法只出现 {rare} 次，而与之极为相近的写法出现 {common} 次"
pattern:
  en: "{column} has the form {shapes} (A a letter, 9 a digit)"
  zh: "{column} 的格式为 {shapes}（A 表示字母，9 表示数字）"
readable-number: {en: "{column} is a plain number", zh: "{column} 是纯数字"}
readable-date: {en: "{column} is a date", zh: "{column} 是日期"}
key: {en: "{column} is unique", zh: "{column} 不重复"}
joint-key: {en: "{column} are unique together", zh: "{column} 的组合不重复"}
key-evidence:
  en: "{rows} rows have this same {column}, which is unique in {held} of {tested} rows"
  zh: "有 {rows} 行的 {column} 与此相同（含本行），而 {tested} 行中有 {held} 行不重复"
where: {en: '{relation} where {column} is "{value}"', zh: "{column} 为“{value}”时，{relation}"}
unless:
  en: "{relation}, unless {column} is {values}"
  zh: "{relation}（{column} 为{values}的行除外）"
if-blank: {en: "{relation}, where {column} is blank", zh: "{column} 为空时，{relation}"}
quoted: {en: '"{value}"', zh: "“{value}”"}
numbering: {en: "{column} ends in {number}", zh: "{column} 以 {number} 结尾"}
cited-evidence:
  en: "the rows of {table} that refer to this one break a relation that the others keep: {relation}"
  zh: "在 {table} 中，引用本行的记录都不满足其他记录所遵循的关系：{relation}"
uncited-evidence:
  en: "no row of {table} refers to it, while several refer to a very similar code that is missing here"
  zh: "在 {table} 中没有记录引用它，却有多行引用了一个与之极为相近、本表中又不存在的编码"
repertoire: {en: "{column} is one of a few that recur", zh: "{column} 是反复出现的几个值之一"}
repertoire-by:
  en: "{column} is one of a few that recur for the same {by}"
  zh: "{by} 相同时，{column} 是反复出现的几个值之一"
in-force:
  en: "{column} stays the same for a while, for each {by} in order of {clock}"
  zh: "同一 {by} 按 {clock} 排列时，{column} 在一段时间内保持不变"
in-force-evidence:
  en: 'the two rows before and the two after, of this {by} by {clock}, all have "{value}"'
  zh: "同一 {by} 按 {clock} 排列，前后各两行都为“{value}”"
link:
  en: "{column} is found in {master}.{to}"
  zh: "{column} 能在 {master}.{to} 中找到"
link-evidence:
  en: "{master} has no row with this {to}, though it has one for {held} of {tested} rows"
  zh: "在 {master} 中找不到该 {to}，而 {tested} 行中有 {held} 行都能找到"
