no-tables:
  en: "The source {where} has no tables. Nothing was written."
  zh: "数据源 {where} 中没有任何表，未写入任何内容。"
not-in-run:
  en: '--table: "{table}" is not among the tables to clean.{hint}'
  zh: "--table：“{table}”不在要清洗的表中。{hint}"
optional-absent:
  en: "{table} is optional, and the source does not have it."
  zh: "{table} 为可选表，数据源中没有该表。"
no-frame:
  en: 'no DataFrame is named "{table}".{hint}'
  zh: "没有名为“{table}”的 DataFrame。{hint}"
not-a-frame:
  en: "{table} must be a pandas DataFrame whose columns have different names."
  zh: "{table} 必须是列名互不相同的 pandas DataFrame。"
no-such-path:
  en: "The source {path} does not exist."
  zh: "数据源 {path} 不存在。"
