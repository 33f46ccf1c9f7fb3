unknown-layout:
  en: 'there is no layout "{name}".{hint}'
  zh: "没有名为“{name}”的 ERP 布局。{hint}"
