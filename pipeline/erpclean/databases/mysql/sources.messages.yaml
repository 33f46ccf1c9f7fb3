no-snapshot:
  en: "{table} uses the {engine} engine, which has no snapshots: it was read as it stood, and its writers waited meanwhile."
  zh: "{table} 使用不支持快照的 {engine} 引擎：读到的是读取当时的数据，其间对该表的写入需要等待。"
