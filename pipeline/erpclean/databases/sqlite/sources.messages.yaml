sqlite-temporary-directory-unwritable:
  en: "SQLite's temporary directory cannot be written: {reason}. Nothing was published.\nMake room there, or set the environment variable SQLITE_TMPDIR."
  zh: "无法写入 SQLite 的临时目录：{reason}。未发布任何内容。\n请腾出空间，或用环境变量 SQLITE_TMPDIR 另行指定。"
