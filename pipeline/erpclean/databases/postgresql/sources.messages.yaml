row-security:
  en: "{table} has row-level security, which may hide rows from this account. Only the visible rows were cleaned, and checks that need every row were skipped. To read all rows, give the account BYPASSRLS or a policy USING (true)."
  zh: "{table} 启用了行级安全策略，当前账号可能看不到部分行。本次只清洗了可见的行，并跳过了需要全部行的检查。如需读取全部行，请为该账号授予 BYPASSRLS，或添加 USING (true) 策略。"
