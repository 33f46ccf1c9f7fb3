access-lost:
  en: "{reason}\nThe last run cleaned this table. Nothing was published. Restore the account's access or, to go on without the table, run again with --allow-shrink."
  zh: "{reason}\n上次运行清洗过该表。未发布任何内容。请恢复该账号的访问权限；如不再需要该表，请加上 --allow-shrink 重新运行。"
not-found:
  en: "The source no longer has this table, or the account may no longer read it."
  zh: "数据源中已没有该表，或该账号已无权读取。"
not-listed:
  en: "This table is no longer listed under `tables`."
  zh: "tables 中已不再列出该表。"
stale:
  en: "{reason} It was not checked, and {table} is stale: it holds the rows of run {run}. Drop {table} if you no longer need it."
  zh: "{reason}本次未检查该表，{table} 已过时，仍是第 {run} 次运行的数据。如不再需要，请删除 {table}。"
