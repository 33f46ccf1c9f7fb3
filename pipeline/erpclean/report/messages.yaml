blank: {en: (blank), zh: （空）}
all: {en: all, zh: 全部}
and-more: {en: "And {count:,} more.", zh: "另有 {count:,} 项。"}
one-cause: {en: "{count} cause", zh: "{count} 个根因"}
causes: {en: "{count:,} causes", zh: "{count:,} 个根因"}
one-finding: {en: "{count} finding", zh: "{count} 条问题"}
findings: {en: "{count:,} findings", zh: "{count:,} 条问题"}
one-row: {en: "{count} row", zh: "{count} 行"}
rows: {en: "{count:,} rows", zh: "{count:,} 行"}
one-table: {en: "{count} table", zh: "{count} 张表"}
tables: {en: "{count:,} tables", zh: "{count:,} 张表"}
one-cell: {en: "{count} cell", zh: "{count} 个单元格"}
cells: {en: "{count:,} cells", zh: "{count:,} 个单元格"}
proven: {en: derived, zh: 推导得出}
guess: {en: "suggested, {confidence:.0%} confidence", zh: "建议值，置信度 {confidence:.0%}"}

table: {en: Table, zh: 表}
row: {en: Row, zh: 行}
column: {en: Column, zh: 列}
check: {en: Check, zh: 检查项}
why: {en: Why, zh: 原因}
change: {en: Change, zh: 修改}
basis: {en: Basis, zh: 依据}
when: {en: When, zh: 时间}
who: {en: Who, zh: 处理人}
finding: {en: Finding, zh: 问题}
decision: {en: Decision, zh: 处理意见}
reason: {en: Reason, zh: 理由}
read-at: {en: Read at, zh: 读取时间}
row-count: {en: Rows, zh: 行数}
errors: {en: Errors, zh: 错误}
warnings: {en: Warnings, zh: 警告}
new: {en: New, zh: 新增}
fixed: {en: Fixed, zh: 已解决}
did-approve: {en: Approved, zh: 批准}
did-correct: {en: Corrected to, zh: 更正为}
did-reject: {en: Rejected the proposal, zh: 驳回建议}
did-accept: {en: Accepted as right, zh: 确认无误}
did-undo: {en: Undid the decision, zh: 撤销处理意见}

draw-loop: {en: "The loop: each item uses the next", zh: "循环：每个物料都用到下一个"}
draw-path: {en: Its place in the BOM, zh: 在 BOM 中的位置}
draw-days: {en: The longest lead-time path, zh: 提前期最长的路径}
draw-peers: {en: "Among {count:,} peers", zh: "与 {count:,} 条同类记录相比"}
draw-usual: {en: Among its peers, zh: 与同类记录相比}
draw-tree: {en: The path through the tree, zh: 决策树的判断路径}
draw-group: {en: What such rows usually have, zh: 同类记录通常的取值}
draw-bars: {en: Shares, zh: 占比}
level: {en: "level {level}", zh: "第 {level} 层"}
days: {en: "{days} d", zh: "{days} 天"}
used-in: {en: Used in, zh: 用于}
usual: {en: "usually {low} to {high}", zh: "通常为 {low} 至 {high}"}
log-scale: {en: log scale, zh: 对数刻度}
median: {en: median, zh: 中位数}
mean: {en: mean, zh: 均值}

report-title: {en: Production data report, zh: 生产数据质量报告}
run-number: {en: "Run {run}", zh: "第 {run} 次运行"}
as-of: {en: "as of {day}", zh: "基准日 {day}"}
attention: {en: Needs attention, zh: 需要处理}
causes-of: {en: "causes, behind {findings}", zh: "个根因，涉及 {findings}"}
and-warnings: {en: "causes, and {count:,} with warnings", zh: "个根因；警告 {count:,} 个"}
since-last: {en: causes since the last run, zh: 个根因（较上次运行）}
first-run: {en: causes; this is the first run, zh: 个根因（首次运行）}
fixed-caption: {en: findings gone from the source, zh: 条问题已从数据源消失}
changes-made: {en: Changes made, zh: 已做的修改}
changes-caption: {en: cells in the cleaned tables, zh: 个单元格（清洗表）}
by-table: {en: Causes by table, zh: 各表的根因数}
what-is-new: {en: New since the last run, zh: 本次新增}
nothing-waits: {en: Nothing needs attention., zh: 没有需要处理的问题。}
more-headings:
  en: "And {count:,} more checks with findings. erpclean review and erpclean findings list them all."
  zh: "另有 {count:,} 个检查项发现了问题，可用 erpclean review 或 erpclean findings 查看全部。"
more-causes:
  en: "And {count:,} more. erpclean review and erpclean findings list them all."
  zh: "另有 {count:,} 个根因，可用 erpclean review 或 erpclean findings 查看全部。"
trend: {en: Trend, zh: 趋势}
trend-caption: {en: Unsettled findings after each run, zh: 每次运行后未处理的问题数}
changes-note:
  en: "These are in the cleaned tables only. erpclean never writes to the ERP's own tables."
  zh: "以下修改只存在于清洗表中，erpclean 从不写入 ERP 自己的表。"
no-changes: {en: No cell was changed., zh: 没有修改任何单元格。}
latest-decisions: {en: Latest decisions, zh: 最近的处理意见}
not-checked: {en: Not checked, zh: 未检查的内容}
not-rechecked-note:
  en: "Earlier findings that this run did not recheck, and so does not count as fixed: {count:,}."
  zh: "有 {count:,} 条此前的问题本次未复查，因此不算已解决。"
all-checked: {en: No check was skipped., zh: 没有跳过任何检查。}
notes: {en: What the run assumed and learned, zh: 本次运行的假设与发现}
tables-read: {en: Tables read, zh: 已读取的表}
report-footer:
  en: "A cause is one fault, with all the findings that it explains."
  zh: "“根因”指一处错误，以及由它引起的全部问题。"

site-title: {en: Review, zh: 问题处理}
nav-queue: {en: Findings, zh: 问题}
nav-changes: {en: Changes, zh: 修改}
nav-runs: {en: Runs, zh: 运行}
nav-report: {en: Report, zh: 报告}
other-language: {en: 中文, zh: English}
reviewer: {en: Deciding as, zh: 处理人}
run-now: {en: Run now, zh: 立即运行}
running: {en: "A run is under way. This page will refresh when it ends.", zh: "正在运行，结束后本页会自动刷新。"}
run-failed: {en: "The run that was started here did not finish:", zh: "从这里发起的运行未能完成："}
view-waiting: {en: To decide, zh: 待处理}
view-new: {en: New, zh: 新增}
view-decided: {en: Decided, zh: 已处理}
view-repaired: {en: Repaired, zh: 已自动修复}
view-fixed: {en: Fixed, zh: 已解决}
search: {en: Search, zh: 搜索}
search-hint: {en: "Search codes, values, messages", zh: 搜索编码、值或说明}
any-table: {en: All tables, zh: 全部表}
any-rule: {en: All checks, zh: 全部检查项}
any-severity: {en: Any severity, zh: 全部级别}
any-kind: {en: Any kind, zh: 全部来源}
clear: {en: Clear filters, zh: 清除筛选}
one-cause-only: {en: Showing one cause., zh: 当前只显示一个根因。}
same-cause: {en: "{count:,} in this cause", zh: "同一根因 {count:,} 条"}
no-match: {en: No finding matches., zh: 没有符合条件的问题。}
range: {en: "{first:,}–{last:,}", zh: "第 {first:,}–{last:,} 条"}
range-of: {en: "{first:,}–{last:,} of {total:,}", zh: "第 {first:,}–{last:,} 条，共 {total:,} 条"}
previous: {en: Previous, zh: 上一页}
next: {en: Next, zh: 下一页}
previous-finding: {en: Previous, zh: 上一条}
next-finding: {en: Next, zh: 下一条}
back: {en: Back to the list, zh: 返回列表}
workbook: {en: Review in Excel, zh: 导出 Excel 处理}
do-approve: {en: Approve, zh: 批准}
do-correct: {en: Correct, zh: 更正}
do-reject: {en: Reject, zh: 驳回}
do-accept: {en: Accept, zh: 确认无误}
do-undo: {en: Undo, zh: 撤销}
help-approve: {en: Use the proposed value, zh: 采用建议值}
help-correct: {en: Use the value from the source document, zh: 填入原始单据上的值}
help-reject: {en: "The proposal is wrong; the finding stays open", zh: 建议值不对，问题保持未处理}
help-accept: {en: The value is right as it stands, zh: 现有值没有问题}
help-undo: {en: "Take the decision back, and restore the previous one", zh: 撤回处理意见，并恢复此前的意见}
key-move: {en: move, zh: 上下移动}
key-open: {en: open, zh: 打开}
key-cause: {en: with a key decides the whole cause, zh: 加字母键处理整个根因}
recorded: {en: "Recorded for {findings}.", zh: "已记录，共 {findings}。"}
right-value: {en: The right value, zh: 正确的值}
make-blank: {en: Leave the cell blank, zh: 清空该单元格}
choose-column: {en: Column to correct, zh: 要更正的列}
reason-hint: {en: Reason (optional), zh: 理由（可选）}
whole-cause: {en: "For the whole cause ({findings})", zh: "应用于整个根因（{findings}）"}
from-next-run:
  en: "An approved or corrected value is in the cleaned table from the next run on."
  zh: "批准或更正的值从下次运行起写入清洗表。"
gone: {en: "This fault is gone from the source.", zh: "该问题已从数据源中消失。"}
the-row: {en: The row in the source, zh: 数据源中的这一行}
evidence: {en: Evidence, zh: 依据}
history: {en: History, zh: 历史}
lapsed: {en: "lapsed: the values changed", zh: 已失效：相关数据有变动}
of-the-cause: {en: The same cause, zh: 同一根因}
show-all: {en: Show all, zh: 查看全部}
started: {en: Started, zh: 开始时间}
run: {en: Run, zh: 运行}
seconds: {en: Seconds, zh: 用时（秒）}
changes-title: {en: Changes to carry into the ERP, zh: 需要带回 ERP 的修改}
changes-intro:
  en: "Derived and approved changes. erpclean never makes them in the ERP: hand the list to whoever does."
  zh: "以下为推导得出或已批准的修改。erpclean 不会在 ERP 中执行，请把清单交给负责的同事。"
download: {en: Download, zh: 下载}
reversal: {en: Reversal, zh: 回退}
how: {en: In the ERP, zh: ERP 中的做法}
nothing-to-carry: {en: There is no change to carry., zh: 没有需要带回的修改。}
refused-title: {en: That did not work, zh: 操作未成功}
no-page: {en: There is no such page or finding., zh: 没有此页面或问题。}
bad-request: {en: The address or the form is not valid., zh: 地址或表单内容无效。}
needs-token:
  en: "Open the full address that erpclean review printed, with its token."
  zh: "请打开 erpclean review 打印的完整地址（含 token）。"
foreign-host:
  en: "This site does not answer to that host name. To allow it, start it with --allow-host."
  zh: "本站不响应该主机名。如需允许，请在启动时加上 --allow-host。"
foreign-form:
  en: "This form did not come from the site as it now runs. Reload the page and try again."
  zh: "该表单并非来自当前运行的站点，请刷新页面后重试。"
