no-table:
  en: 'there is no table "{table}".{hint}'
  zh: '没有名为“{table}”的表。{hint}'
no-column:
  en: '{table} has no column "{column}".{hint}'
  zh: '{table} 没有名为“{column}”的列。{hint}'
