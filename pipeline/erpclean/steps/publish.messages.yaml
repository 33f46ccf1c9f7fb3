not-ours:
  en: "{where} already has {table}, which erpclean did not create and will not replace. Nothing was published.\nRename it, or choose another target with --target."
  zh: "{where} 中已有 {table}，它不是 erpclean 创建的，不会被替换，未发布任何内容。\n请将其改名，或用 --target 另选目标库。"
retired:
  en: "{table} keeps {columns}, empty, because a view uses what the source no longer has."
  zh: "数据源中已没有 {columns}，但仍有视图用到，因此 {table} 保留该列，值为空。"
