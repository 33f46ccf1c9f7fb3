masked:
  en: "Secret columns, not checked and published as NULL: {columns}. If one holds no secret, set its `semantic_type`."
  zh: "以下为机密列，不作检查，发布为 NULL：{columns}。若某列并非机密，请为其设置 semantic_type。"
in-use:
  en: "{column} is a secret column, so its values are not read. Remove this setting or, if the column holds no secret, set {config_path}.semantic_type, for example to free_text."
  zh: "{column} 是机密列，其值不会被读取。请删除此项设置；若该列并非机密，请设置 {config_path}.semantic_type，例如设为 free_text。"
purged:
  en: "Removed the values of {columns}, which earlier runs stored, from the target. Change these credentials: earlier reports, exports and backups may hold them."
  zh: "已从目标库中清除以往运行保存的 {columns} 的值。以往的报告、导出文件和备份中可能仍有这些值，请更换相应凭据。"
redacted:
  en: "Removed, because it quoted a secret column."
  zh: "因引用了机密列，内容已清除。"
