view-blocks:
  en: "A column of {table} needs another type, and the views on it ({views}) cannot be carried over: {reason}. Nothing was published.\nDrop them, run again, and create them anew."
  zh: "{table} 中有列需要更改类型，但建立在其上的视图（{views}）无法随之迁移：{reason}。未发布任何内容。\n请先删除这些视图，重新运行后再创建。"
