id: {en: Id, zh: 编号}
severity: {en: Severity, zh: 级别}
status: {en: Status, zh: 状态}
row: {en: Row, zh: 行}
message: {en: Finding, zh: 问题}
proposed: {en: Proposed, zh: 建议值}
no-findings: {en: "Run {run} has no findings.", zh: "第 {run} 次运行没有发现问题。"}
all-shown: {en: "Findings in run {run}: {total:,}.", zh: "第 {run} 次运行共有 {total:,} 条问题。"}
cut-short:
  en: "These are the first {shown} of {total:,} findings in run {run}. For all of them, use --format csv, json or xlsx, or erpclean review."
  zh: "以上是第 {run} 次运行全部 {total:,} 条问题中的前 {shown} 条。查看全部请用 --format csv、json 或 xlsx，或执行 erpclean review。"
written: {en: "Written: {path}", zh: "已写入：{path}"}
recorded:
  en: "Decisions recorded: {count:,}. The cleaned tables follow at the next run."
  zh: "已记录 {count:,} 条处理意见，清洗表将在下次运行时更新。"
repeated: {en: "Decisions already in force, and left as they are: {count:,}.", zh: "有 {count:,} 条处理意见此前已生效，保持不变。"}
ended: {en: "No longer in force: {text}.", zh: "不再有效：{text}。"}
restored: {en: "In force again: {text}.", zh: "恢复有效：{text}。"}
skipped: {en: "Left as it is: {text}", zh: "保持不变：{text}"}
more: {en: "And {count:,} more.", zh: "另有 {count:,} 条。"}
list-needs-reverse:
  en: "--list needs --reverse, and cannot be used with --run."
  zh: "--list 必须与 --reverse 同用，且不能与 --run 同用。"
no-decisions: {en: "No row has a decision, so nothing was recorded.", zh: "没有任何一行填写了处理意见，未记录任何内容。"}
one-file:
  en: "decide import takes one workbook, and none of --value, --column, --cause and --seen."
  zh: "decide import 只接受一个工作簿，且不能与 --value、--column、--cause、--seen 同用。"
serving:
  en: "Open this address to review. Whoever has it can decide. Stop with Ctrl+C."
  zh: "请打开以下地址处理问题。持有该地址的人都可以提交处理意见。按 Ctrl+C 停止。"
