step-extract: {en: Reading, zh: 读取}
step-learn: {en: Learning, zh: 学习}
step-judge: {en: Judging, zh: 检查}
step-reconcile: {en: Reconciling, zh: 核对}
step-repair: {en: Repairing, zh: 修复}
step-publish: {en: Publishing, zh: 发布}
step-report: {en: Reporting, zh: 生成报告}
config-unused:
  en: "{file} is not used, because a source was named. To use it, leave the source out, or add --config {file}."
  zh: "命令中指定了数据源，因此未使用 {file}。如需使用，请省略数据源，或加上 --config {file}。"
own-fault:
  en: "erpclean stopped on a fault of its own ({kind}). The traceback goes to the log: erpclean --log-file FILE COMMAND"
  zh: "erpclean 因自身故障而停止（{kind}）。调用栈会写入日志：erpclean --log-file 文件 命令"
