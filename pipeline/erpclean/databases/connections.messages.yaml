unknown-database:
  en: 'SQLAlchemy knows no database "{name}". A URL starts with sqlite, postgresql, mysql, mariadb, mssql or oracle.'
  zh: "SQLAlchemy 不认识数据库类型“{name}”。URL 应以 sqlite、postgresql、mysql、mariadb、mssql 或 oracle 开头。"
no-driver:
  en: '{where} needs the driver "{module}", which is not installed. In the checkout, run: pip install ".[postgresql,mysql]" or, for another driver, pip install {module}'
  zh: '{where} 需要驱动 {module}，但尚未安装。请在项目目录运行 pip install ".[postgresql,mysql]"；其他驱动请运行 pip install {module}'
cannot-read:
  en: "The source {where} cannot be read: {reason}. Nothing was written."
  zh: "无法读取数据源 {where}：{reason}。未写入任何内容。"
cannot-write:
  en: "The target {where} cannot be written: {reason}. Nothing was published."
  zh: "无法写入目标库 {where}：{reason}。未发布任何内容。"
lock-timeout:
  en: "another session, such as a pending ALTER TABLE, held a lock for longer than timeout_seconds ({seconds}): {reason}"
  zh: "其他会话（例如尚未完成的 ALTER TABLE）持有锁的时间超过了 timeout_seconds（{seconds} 秒）：{reason}"
response-timeout:
  en: "the server did not respond in time. If it is only slow, raise timeout_seconds, which is now {seconds}"
  zh: "服务器未及时响应。如果只是运行缓慢，请调大 timeout_seconds（当前为 {seconds} 秒）"
cannot-read-log:
  en: "The audit log in {where} cannot be read: {reason}."
  zh: "无法读取 {where} 中的审计日志：{reason}。"
cannot-write-log:
  en: "The audit log in {where} cannot be written: {reason}. Nothing was recorded."
  zh: "无法写入 {where} 中的审计日志：{reason}。未记录任何内容。"
