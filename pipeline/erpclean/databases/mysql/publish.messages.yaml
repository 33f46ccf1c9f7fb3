no-database:
  en: "The target {where} names no database. Add one to the URL, as in mysql://user@host/erpclean"
  zh: "目标库 {where} 没有指定数据库名。请在 URL 中补上，例如 mysql://user@host/erpclean"
would-change:
  en: "The target cannot hold a row of {table} as it is: {reason}. Nothing was published."
  zh: "目标库无法原样保存 {table} 中的某一行：{reason}。未发布任何内容。"
