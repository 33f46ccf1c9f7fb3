checked:
  en: "Checked {rows:,} rows in {tables} table(s), in {seconds:.1f} s."
  zh: "已检查 {tables} 张表、{rows:,} 行，用时 {seconds:.1f} 秒。"
counts:
  en: "Errors: {errors:,}   Warnings: {warnings:,}   New: {new:,}   Fixed since the last run: {fixed:,}   Cells repaired: {changes:,}"
  zh: "错误：{errors:,}   警告：{warnings:,}   新增：{new:,}   较上次已解决：{fixed:,}   已修复单元格：{changes:,}"
severity: {en: Severity, zh: 级别}
table: {en: Table, zh: 表}
count: {en: Findings, zh: 数量}
example: {en: For example, zh: 示例}
error: {en: error, zh: 错误}
warning: {en: warning, zh: 警告}
more-notes: {en: "The report has {count} more notes.", zh: "另有 {count} 条说明，见报告。"}
more-findings: {en: "And {count:,} more, of other kinds.", zh: "另有其他类型的问题 {count:,} 条。"}
repaired:
  en: "Repaired in the cleaned tables: {columns}. `erpclean changes{options}` lists each change."
  zh: "已在清洗表中修复：{columns}。用 `erpclean changes{options}` 可查看每处修改。"
rules-not-checked:
  en: "Rules that could not run, such as for want of a column: {count:,}. The report and --json say which and why."
  zh: "有 {count:,} 条规则未能执行（如缺少所需的列），具体内容和原因见报告或 --json。"
rows-not-checked:
  en: "Rules that had to pass over some rows: {count:,}. The report and --json say which and why."
  zh: "有 {count:,} 条规则跳过了部分行，具体内容和原因见报告或 --json。"
checks-failed:
  en: "Checks that failed with an error, so that findings may be missing: {rules}."
  zh: "以下检查因出错而未完成，可能有问题未被发现：{rules}。"
dry-run: {en: "This was a dry run: nothing was written.", zh: "本次为试运行，未写入任何内容。"}
published:
  en: "Run {run}'s cleaned tables and audit log: {target}"
  zh: "第 {run} 次运行的清洗表和审计日志：{target}"
report: {en: "Report: {path}", zh: "报告：{path}"}
next:
  en: "Next: open the report, list everything with `erpclean findings{options}`, or decide with `erpclean review{options}`."
  zh: "下一步：打开报告；用 `erpclean findings{options}` 查看全部问题；或用 `erpclean review{options}` 逐条处理。"
demo-built:
  en: "Built a pump factory in {folder}, with {count} planted faults listed in faults.csv there. Its configuration is {config}."
  zh: "已在 {folder} 生成一家水泵厂的数据，埋入的 {count} 处错误列在其中的 faults.csv。配置文件为 {config}。"
