near:
  en: '{column} is "{value}", which {master} has only as "{meant}".'
  zh: "{column} 为“{value}”，但 {master} 中的写法是“{meant}”。"
master-empty:
  en: "{master}, which it refers to, is empty."
  zh: "其引用的 {master} 是空表。"
