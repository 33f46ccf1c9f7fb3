server-unusable:
  en: "The Prefect server at {where} cannot be used: {reason}. Start it or, to do without it, unset PREFECT_API_URL."
  zh: "无法使用 {where} 上的 Prefect 服务器：{reason}。请启动该服务器；如不需要，请取消 PREFECT_API_URL 设置。"
server-refuses:
  en: "The Prefect server at {where} refused the credentials ({reason}). Set PREFECT_API_AUTH_STRING or PREFECT_API_KEY."
  zh: "{where} 上的 Prefect 服务器拒绝了凭据（{reason}）。请设置 PREFECT_API_AUTH_STRING 或 PREFECT_API_KEY。"
server-failed:
  en: "Prefect's server stopped. Its log says why: {log}"
  zh: "Prefect 服务器已停止，原因见其日志：{log}"
port-busy:
  en: "Port {port} cannot be used: {reason}. Choose another with --port or, if a Prefect server of yours is there, set PREFECT_API_URL=http://127.0.0.1:{port}/api"
  zh: "无法使用端口 {port}：{reason}。请用 --port 另选端口；如果该端口上是您自己的 Prefect 服务器，请设置 PREFECT_API_URL=http://127.0.0.1:{port}/api"
already-serving:
  en: "erpclean serve is already running for {file}. To start a run now, use erpclean trigger."
  zh: "{file} 的 erpclean serve 已在运行。如需立即运行一次，请使用 erpclean trigger。"
not-started:
  en: "Prefect did not let the run start. Its page says why. Nothing was written."
  zh: "Prefect 未允许本次运行启动，原因见其页面。未写入任何内容。"
not-recorded:
  en: "Prefect has no record of how the run ended. {reason}"
  zh: "Prefect 未能记录本次运行的结果。{reason}"
retrying:
  en: "{reason} Trying again in {seconds:g} s."
  zh: "{reason}{seconds:g} 秒后重试。"
crashed:
  en: "The run's process died, perhaps for lack of memory. The target still holds one whole run."
  zh: "运行进程意外终止，可能是内存不足。目标库中仍是某一次完整运行的结果。"
unexpected:
  en: "erpclean met a fault of its own ({kind}). Its standard error has the details."
  zh: "erpclean 遇到内部错误（{kind}），详情见其标准错误输出。"

run-number: {en: "Run {run}", zh: "第 {run} 次运行"}
dry-run: {en: Dry run, zh: 试运行}
headline:
  en: "{which}: {rows:,} rows in {tables} table(s). Errors: {errors:,}, warnings: {warnings:,}, new: {new:,}, fixed: {fixed:,}, cells repaired: {changes:,}."
  zh: "{which}：{tables} 张表、{rows:,} 行。错误 {errors:,}，警告 {warnings:,}，新增 {new:,}，已解决 {fixed:,}，已修复单元格 {changes:,}。"
run-failed: {en: "The run failed.", zh: "运行失败。"}
table-heading: {en: "| Table | Rows | Errors | Warnings |", zh: "| 表 | 行数 | 错误 | 警告 |"}
not-checked:
  en: "Not checked: {count}. The report says what and why."
  zh: "有 {count} 项未检查，具体内容和原因见报告。"
report: {en: "Report: {path}", zh: "报告：{path}"}

title: {en: "erpclean: {what} ({name})", zh: "erpclean：{what}（{name}）"}
title-failed: {en: the run failed, zh: 运行失败}
title-stopped: {en: the schedule has stopped, zh: 定时运行已停止}
title-errors: {en: new errors, zh: 出现新错误}
title-drop: {en: rows dropped, zh: 行数骤减}
title-columns: {en: schema changed, zh: 表结构变化}
title-errors-heading: {en: "New errors:", zh: "新错误："}
title-drop-heading: {en: "Far fewer rows than in the last run:", zh: "行数较上次骤减："}
title-columns-heading: {en: "Changed columns:", zh: "列的变化："}
new-errors: {en: "{table}: {count:,} × {rule}", zh: "{table}：{rule} {count:,} 条"}
dropped: {en: "{table}: from {before:,} rows to {now:,}", zh: "{table}：从 {before:,} 行减至 {now:,} 行"}
vanished:
  en: "{table}: had {before:,} rows, and was not read this time"
  zh: "{table}：上次有 {before:,} 行，本次未读到该表"
columns-added: {en: "{table}: added {columns}", zh: "{table}：新增 {columns}"}
columns-removed: {en: "{table}: removed {columns}", zh: "{table}：删除 {columns}"}
columns-retyped: {en: "{table}: new type for {columns}", zh: "{table}：{columns} 的类型已改变"}
more: {en: "and {count:,} more", zh: "另有 {count:,} 项"}
not-delivered:
  en: "The notice did not reach notify[{offset}]: it refused, or did not answer in time."
  zh: "通知未能送达 notify[{offset}]：对方拒收或未及时响应。"

starting: {en: "Starting Prefect's server…", zh: "正在启动 Prefect 服务器……"}
own-server:
  en: "Prefect's page is at {page} and its password is in {password}"
  zh: "Prefect 页面地址为 {page} ，密码见 {password}"
configured-server: {en: "Using the Prefect server at {where}", zh: "使用 Prefect 服务器 {where}"}
schedule: {en: 'on the schedule "{cron}" ({timezone})', zh: "按计划“{cron}”（{timezone}）运行"}
no-schedule: {en: "with no schedule", zh: "未设置运行计划"}
serving:
  en: "Serving {file}, {timing}. `erpclean trigger` starts a run now; Ctrl-C stops."
  zh: "正在为 {file} 提供服务，{timing}。用 `erpclean trigger` 可立即运行一次；按 Ctrl-C 停止。"
stopped: {en: Stopped., zh: 已停止。}
schedule-refused:
  en: "schedule: Prefect cannot run {timing}. Use only numbers, names, *, /, - and commas."
  zh: "schedule：Prefect 无法{timing}。请只使用数字、名称、*、/、- 和逗号。"
runner-ended:
  en: "erpclean serve lost its Prefect server, and has stopped. No run starts until it is started again."
  zh: "erpclean serve 与 Prefect 服务器失去联系，已停止。重新启动之前不会再有运行。"
missed:
  en: "erpclean serve was not running. A later run makes up for this one."
  zh: "当时 erpclean serve 未运行，由之后的一次运行补上。"
serve-ended:
  en: "erpclean serve stopped before the run had ended."
  zh: "运行尚未结束，erpclean serve 已停止。"
not-serving:
  en: "erpclean serve is not running for {file} under this account. Start it, or use erpclean run."
  zh: "当前账户下没有针对 {file} 运行的 erpclean serve。请先启动，或改用 erpclean run。"
run-ended:
  en: "The run did not finish ({state}). {reason}"
  zh: "运行未完成（{state}）。{reason}"
no-figures:
  en: "The run has finished, but Prefect has not kept its summary. erpclean findings shows the result."
  zh: "运行已结束，但 Prefect 未保存其摘要。请用 erpclean findings 查看结果。"
no-scheduler:
  en: "The Dask scheduler at {where} does not answer. Start it, or remove dask_scheduler to use this machine. Nothing was written."
  zh: "{where} 上的 Dask 调度器没有响应。请启动它，或删除 dask_scheduler 以使用本机。未写入任何内容。"
scheduler-lost:
  en: "The connection to the Dask scheduler at {where} was lost. Nothing was published."
  zh: "与 {where} 上 Dask 调度器的连接已中断。未发布任何内容。"
no-workers:
  en: "The Dask scheduler at {where} has no workers. Start some with: dask worker {where}. Nothing was published."
  zh: "{where} 上的 Dask 调度器没有工作进程。请用 dask worker {where} 启动。未发布任何内容。"
workers-killed:
  en: "One slice brought down each Dask worker of {where} that tried it. Give them more memory, or lower slice_rows. Nothing was published."
  zh: "{where} 的 Dask 工作进程在处理同一个分片时接连终止。请增加其内存，或调低 slice_rows。未发布任何内容。"
worker-version:
  en: "The Dask worker {worker} does not have erpclean {version}. Install the same version on the scheduler and every worker. Nothing was written."
  zh: "Dask 工作进程 {worker} 上没有安装 erpclean {version}。请在调度器和所有工作进程上安装同一版本。未写入任何内容。"
not-shared:
  en: "The Dask worker {worker} cannot see {folder}. Set work_folder to a folder that every worker has at the same path, and run them under this account. Nothing was written."
  zh: "Dask 工作进程 {worker} 无法访问 {folder}。请将 work_folder 设为所有工作进程都能以相同路径访问的目录，并用当前账户运行它们。未写入任何内容。"
