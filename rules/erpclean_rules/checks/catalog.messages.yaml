formula-broken:
  en: A number breaks a sum, product, ratio or header total that the other rows keep
  zh: 数值不符合其他各行都满足的求和、乘积、比例或表头合计关系
dependency-broken:
  en: A value differs from that of the rows which share its item, supplier or other deciding column
  zh: 取值与物料、供应商等决定列相同的其他各行不一致
date-unusual:
  en: A date breaks its usual order or distance to another date
  zh: 日期与另一日期的先后顺序或间隔反常
number-unusual:
  en: A number is many times larger or smaller than those of its peers
  zh: 数值比同类记录大或小许多倍
spelling-variant:
  en: A rare spelling is a slip away from a common one
  zh: 少见的写法与常见写法仅有细微差别
pattern-broken:
  en: A code breaks the pattern of its column
  zh: 编码不符合该列的格式
value-not-plain:
  en: A unit, placeholder or other text stands among numbers or dates
  zh: 数字或日期列中混入了单位、占位符或其他文字
value-unexpectedly-blank:
  en: A cell is blank where its peers all have a value
  zh: 同类记录都有值，此处却为空
reference-unmatched:
  en: A code is missing from the master table that holds the column's other codes
  zh: 该列其他编码都能在主表中找到，此编码却找不到
key-repeated:
  en: A value repeats in a column that otherwise tells the rows apart
  zh: 本应唯一的列中出现重复值
