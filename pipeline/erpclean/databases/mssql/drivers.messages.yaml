odbc-driver-missing:
  en: "The ODBC driver or data source of {where} was not found: {reason}.\nInstall Microsoft ODBC Driver 18 for SQL Server, and name it in the URL: ?driver=ODBC+Driver+18+for+SQL+Server"
  zh: "找不到 {where} 的 ODBC 驱动或数据源：{reason}。\n请安装 Microsoft ODBC Driver 18 for SQL Server，并在 URL 中指定：?driver=ODBC+Driver+18+for+SQL+Server"
mssql-certificate:
  en: "The TLS certificate of {where} is not trusted: {reason}.\nGive the server a certificate that this machine trusts, issued for the host name in the URL. Or add &TrustServerCertificate=yes to the URL: the connection stays encrypted, but the server's identity is not verified."
  zh: "{where} 的 TLS 证书不受信任：{reason}。\n请为服务器配置本机信任的、与 URL 中主机名一致的证书；或在 URL 末尾加上 &TrustServerCertificate=yes：连接仍然加密，但不再验证服务器身份。"
