no-table:
  en: 'There is no cleaned table "{table}".{hint}'
  zh: "没有名为“{table}”的清洗表。{hint}"
too-large-for-excel:
  en: "{sheet} is over the 2 GB that a sheet may hold. Write it as csv."
  zh: "{sheet} 超过工作表 2 GB 的上限，请改用 csv。"
too-long:
  en: "{table}.{column} has text longer than the 32,767 characters of an Excel cell. Export it as csv or parquet."
  zh: "{table}.{column} 中有文本超过 Excel 单元格 32,767 个字符的上限，请改用 csv 或 parquet 导出。"

sheet-findings: {en: Findings, zh: 问题}
sheet-guide: {en: Guide, zh: 说明}
sheet-changes: {en: Changes, zh: 修改}
field-id: {en: id, zh: 编号}
field-decision: {en: decision, zh: 处理意见}
field-corrected_value: {en: corrected_value, zh: 更正值}
field-corrected_column: {en: corrected_column, zh: 更正列}
field-reason: {en: reason, zh: 理由}
field-in_force: {en: decision_in_force, zh: 现行意见}
blank-marker: {en: (blank), zh: （空）}
field-severity: {en: severity, zh: 级别}
field-status: {en: status, zh: 状态}
field-table: {en: table, zh: 表}
field-key: {en: key, zh: 行}
field-column: {en: column, zh: 列}
field-value: {en: value, zh: 现值}
field-proposed: {en: proposed, zh: 建议值}
field-message: {en: message, zh: 说明}
field-rule: {en: rule, zh: 规则}
field-kind: {en: kind, zh: 来源}
field-repair: {en: repair, zh: 修复方式}
field-confidence: {en: confidence, zh: 置信度}
field-applied: {en: applied, zh: 已写入}
field-cause: {en: cause, zh: 根因}
field-stamp: {en: stamp, zh: 校验码}
field-old: {en: old, zh: 原值}
field-new: {en: new, zh: 新值}
field-basis: {en: basis, zh: 依据}
field-how: {en: how, zh: ERP 中的做法}
field-decided_by: {en: decided_by, zh: 处理人}
do-approve: {en: approve, zh: 批准}
do-correct: {en: correct, zh: 更正}
do-reject: {en: reject, zh: 驳回}
do-accept: {en: accept, zh: 确认无误}
do-undo: {en: undo, zh: 撤销}
guide-choice: {en: Choice, zh: 选项}
guide-meaning: {en: Meaning, zh: 含义}
guide-approve: {en: Use the proposed value., zh: 采用建议值。}
guide-correct:
  en: "Use the value that you type under corrected_value. Where the finding names no column, also fill in corrected_column. To blank the cell, type (blank)."
  zh: "采用您在“更正值”中填写的值。如该问题未指明列，请同时填写“更正列”。如要清空单元格，请填写“（空）”。"
guide-reject: {en: The proposal is wrong. The finding stays open., zh: 建议值不对，问题保持未处理。}
guide-accept:
  en: "The value is right as it stands. The finding stays settled until the value changes."
  zh: "现有值没有问题。只要该值不变，就不再提示。"
guide-undo: {en: "Take back the decision in force, and restore the one that it replaced.", zh: 撤回现行的处理意见，并恢复被它取代的意见。}
guide-in_force:
  en: "decision_in_force shows who has decided the cell already. Your decision replaces that one."
  zh: "“现行意见”列出已对该单元格作出的处理意见，您的意见将取代它。"
guide-blank:
  en: "A blank decision changes nothing. Sort, filter or delete whole rows freely; leave id and stamp as they are."
  zh: "处理意见留空表示暂不处理。可以随意排序、筛选或删除整行，但不要改动“编号”和“校验码”。"
guide-import:
  en: "Save the workbook, then run: erpclean decide import FILE"
  zh: "保存后执行：erpclean decide import 文件名"
workbook-row: {en: "{sheet}, row {row} ({id})", zh: "{sheet} 第 {row} 行（{id}）"}
not-our-workbook:
  en: '{path} has no sheet with the columns "id" and "decision". Nothing was recorded. Make one with: erpclean findings --format xlsx'
  zh: "{path} 中没有同时含“编号”和“处理意见”两列的工作表，未记录任何内容。请用 erpclean findings --format xlsx 生成。"

script-changes:
  en: Changes for the ERP. erpclean has not run them.
  zh: 需要带回 ERP 的修改。erpclean 未执行这些语句。
script-reversal:
  en: The reversal of changes for the ERP. erpclean has not run it.
  zh: 用于回退修改的语句。erpclean 未执行这些语句。
script-guard:
  en: Each statement names the values that it replaces, so a row that has changed since is left alone.
  zh: 每条语句都写明了被替换的值，因此不会改动此后已有变化的行。
no-sql-file:
  en: "Changes with no SQL because their source is a file: {count}. They are in the csv and xlsx lists."
  zh: "有 {count} 项修改的数据源是文件，因此没有 SQL，见 csv 或 xlsx 清单。"
no-sql-query:
  en: "Changes with no SQL because their table is read through a query: {count}. They are in the csv and xlsx lists."
  zh: "有 {count} 项修改所在的表是通过查询读取的，因此没有 SQL，见 csv 或 xlsx 清单。"
no-sql-keyless:
  en: "Changes with no SQL because their row has no key of its own: {count}. They are in the csv and xlsx lists."
  zh: "有 {count} 项修改所在的行没有唯一键，因此没有 SQL，见 csv 或 xlsx 清单。"
no-sql-key-clash:
  en: "Changes with no SQL because they would give two rows one key: {count}. They are in the csv and xlsx lists."
  zh: "有 {count} 项修改会使两行的键相同，因此没有 SQL，见 csv 或 xlsx 清单。"
no-sql-too-large:
  en: "Changes with no SQL because the ERP's column would refuse, cut or round the new value: {count}. They are in the csv and xlsx lists; the first is {id}."
  zh: "有 {count} 项修改的新值超出 ERP 中该列的长度或精度，因此没有 SQL，见 csv 或 xlsx 清单；第一项是 {id}。"
reversing-present:
  en: "This reverses the changes that erpclean changes would list now."
  zh: "本清单用于回退 erpclean changes 此刻会列出的修改。"
earlier-list:
  en: "To reverse the list that was written after run {run} instead, add --run {run}."
  zh: "如要回退第 {run} 次运行之后导出的清单，请加上 --run {run}。"
not-yet-listed:
  en: "Changes that were not in that list, and so are not in this reversal: {count:,}. Write their list first, and then its reversal."
  zh: "另有 {count:,} 项修改不在那份清单中，因此本回退清单也不包含。请先导出它们的清单，再导出回退清单。"
is-the-target:
  en: "{path} holds the audit log, and is never overwritten. Choose another --output."
  zh: "{path} 保存着审计日志，不能覆盖。请另选 --output。"
is-an-input:
  en: "{path} is read by each run, and is never overwritten. Write somewhere else."
  zh: "{path} 是运行时读取的文件，不能覆盖。请写到别处。"
reversing:
  en: "This reverses list {number}, which {by} wrote at {at}, after run {run}."
  zh: "本清单用于回退 {by} 于 {at}（第 {run} 次运行之后）导出的第 {number} 份清单。"
no-such-list:
  en: "There is no list {number}. The review site's Changes page shows the lists that were written."
  zh: "没有第 {number} 份清单。已导出的清单见处理网站的“修改”页。"
