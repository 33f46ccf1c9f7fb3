extra-missing:
  en: '{where} needs the driver "{module}", which is not installed. In the checkout, run: pip install ".[{extra}]"'
  zh: '{where} 需要驱动 {module}，但尚未安装。请在项目目录运行 pip install ".[{extra}]"'
odbc-manager-missing:
  en: "{where} needs pyodbc, which cannot be loaded: {reason}.\nInstall unixODBC and Microsoft ODBC Driver 18 for SQL Server."
  zh: "{where} 需要 pyodbc，但无法加载：{reason}。\n请安装 unixODBC 和 Microsoft ODBC Driver 18 for SQL Server。"
mssql-snapshot-disabled:
  en: "{where} does not allow snapshot isolation, so its tables cannot be read at one point in time. Nothing was written.\nAsk its administrator to run: ALTER DATABASE {database} SET ALLOW_SNAPSHOT_ISOLATION ON\nOr use a read-only copy of the database as the source."
  zh: "{where} 未启用快照隔离，无法读取同一时刻的各表数据。未写入任何内容。\n请数据库管理员执行：ALTER DATABASE {database} SET ALLOW_SNAPSHOT_ISOLATION ON\n或改用该数据库的只读副本作为数据源。"
oracle-target-version:
  en: "The target {where} is Oracle {version}, and a target needs Oracle 12.1 or later. Nothing was written.\nChoose another target with --target."
  zh: "目标库 {where} 是 Oracle {version}，而目标库需要 Oracle 12.1 或更高版本。未写入任何内容。\n请用 --target 另选目标库。"
