invalid-thick-mode:
  en: '{where}: thick_mode must be true or false, got "{value}".'
  zh: "{where}：thick_mode 应为 true 或 false，实际为“{value}”。"
oracle-client-missing:
  en: "{where} needs python-oracledb's thick mode, but the Oracle Client libraries cannot be loaded: {reason}.\nInstall Oracle Instant Client (version 19 for Oracle 11g). On Linux, register it with ldconfig; on Windows and macOS, add &lib_dir=DIRECTORY to the URL."
  zh: "{where} 需要 python-oracledb 的 thick 模式，但无法加载 Oracle 客户端库：{reason}。\n请安装 Oracle Instant Client（Oracle 11g 请用 19 版）。Linux 上用 ldconfig 注册；Windows 和 macOS 上请在 URL 末尾加上 &lib_dir=目录。"
oracle-mode-conflict:
  en: "{where} needs python-oracledb's thick mode, but this process has already connected in thin mode.\nAdd &thick_mode=true to every Oracle URL in the configuration."
  zh: "{where} 需要 python-oracledb 的 thick 模式，但本进程已用 thin 模式建立过连接。\n请在配置中的每个 Oracle URL 末尾加上 &thick_mode=true。"
