no-table:
  en: 'the source has no table "{table}".{hint}'
  zh: "数据源中没有名为“{table}”的表。{hint}"
unreadable-table:
  en: "{table} cannot be read: {reason}."
  zh: "无法读取 {table}：{reason}。"
query-repeats:
  en: "the query for {table} gives two columns one name. Rename one with AS."
  zh: "{table} 的查询中有两列同名，请用 AS 改名。"
