the-target: {en: The target, zh: 目标库}
newer-log:
  en: "The audit log has format {version}, from a newer erpclean. Upgrade erpclean to use it."
  zh: "审计日志的格式为 {version}，出自更新版本的 erpclean。请先升级 erpclean。"
no-runs:
  en: "{where} holds no run yet. Start one with: erpclean run"
  zh: "{where} 中还没有运行记录。请先执行 erpclean run。"
no-such-run:
  en: "There is no run {run}. The audit log holds runs {first} to {last}."
  zh: "没有第 {run} 次运行。审计日志中保存的是第 {first} 至 {last} 次。"
other-owner:
  en: "{where} holds the data of \"{owner}\", and this run is of \"{name}\". Nothing was published.\nGive this source a target of its own with --target or, if it is the same data in a new place, pass --name \"{owner}\", or set that as name: in the configuration."
  zh: "{where} 保存的是“{owner}”的数据，而本次运行属于“{name}”，未发布任何内容。\n请用 --target 为该数据源另指定目标库；如果只是同一份数据换了位置，请加上 --name \"{owner}\"，或在配置中把 name: 设为该值。"
shrank:
  en: "{table} had {before} rows in the last run and has {now} now, so the extract may be incomplete. Nothing was published.\nIf that is right, run again with --allow-shrink."
  zh: "{table} 上次有 {before} 行，现在只有 {now} 行，抽取可能不完整，未发布任何内容。\n如确实如此，请加上 --allow-shrink 重新运行。"
rows-lost:
  en: "{lost:,} rows ({share:.0%}) have gone since the last run: there were {before:,}, and there are {now:,}. Check that the extract is complete."
  zh: "较上次运行减少了 {lost:,} 行（{share:.0%}）：原有 {before:,} 行，现有 {now:,} 行。请确认抽取是否完整。"
rows-missing:
  en: "Earlier findings that are not counted as fixed, because rows are missing from the source: {count:,}."
  zh: "数据源中缺少部分行，因此有 {count:,} 条此前的问题不算已解决。"
decisions-orphaned:
  en: "The source no longer has the column {column}, so {count} decision(s) on it no longer apply. If it was renamed, decide its findings again under the new name."
  zh: "数据源中已没有 {column} 列，针对该列的 {count} 条处理意见不再生效。如果该列已改名，请按新列名重新处理相应问题。"
