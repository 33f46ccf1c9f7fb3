no-measures:
  en: "{table} has no column of measures. Name the columns to judge under columns."
  zh: "{table} 没有数值列。请在 columns 中指定要检查的列。"
not-numbers:
  en: '"{column}" does not hold numbers. For categories, use classify.'
  zh: '“{column}”不是数值列。类别列请使用 classify。'
apply-to-which:
  en: "columns that are predicted from each other all disagree with one wrong value, so right ones would be replaced. Name one column, and its inputs under from."
  zh: "各列互相预测时，一个错值会让所有列都不相符，正确的值也会被替换。请只指定一列，并在 from 中列出输入列。"

all-values: {en: "the {count} values", zh: "全部 {count} 个值"}
group-values: {en: "the {count} values with {group}", zh: " {group} 的 {count} 个值"}
outside:
  en: "{column} is {value}, but {peers} have a mean of {centre}, and {sigma}σ reaches only from {low} to {high}."
  zh: "{column} 为 {value}，但{peers}的均值为 {centre}，{sigma}σ 范围为 {low} 至 {high}。"
outside-robust:
  en: "{column} is {value}, but {peers} have a median of {centre}, and {sigma} robust deviations reach only from {low} to {high}."
  zh: "{column} 为 {value}，但{peers}的中位数为 {centre}，{sigma} 倍稳健标准差的范围为 {low} 至 {high}。"
odd-cluster:
  en: "{column} is {value}, where about {expected} would suit the nearest cluster: the row fits no cluster, and lies {times} times as far out as the limit, mostly in {columns}."
  zh: "{column} 为 {value}，按最近的类应约为 {expected}：该行不属于任何一类，距离是界限的 {times} 倍，主要偏在 {columns}。"
odd-pca:
  en: "{column} is {value}, where the other columns suggest about {expected}: by its principal components the row lies {times} times as far out as the limit, mostly in {columns}."
  zh: "{column} 为 {value}，按其他列推算应约为 {expected}：主成分分析显示该行的偏离是界限的 {times} 倍，主要偏在 {columns}。"
odd-outliers:
  en: "{column} is {value}, where rows like it have about {expected}: the row lies {times} times as far from the others as the limit, mostly in {columns}."
  zh: "{column} 为 {value}，同类记录约为 {expected}：该行与其他记录的距离是界限的 {times} 倍，主要偏在 {columns}。"

few:
  en: "{column} has too few numbers: it takes {least} before any can lie outside the limits."
  zh: "{column} 的数值太少：至少要有 {least} 个，才可能有值超出界限。"
few-in-group:
  en: "{column} was not judged in groups of fewer than {least} numbers, where none can lie outside the limits."
  zh: "数值少于 {least} 个的分组中不可能有值超出界限，其 {column} 未作判断。"
constant:
  en: "Every row has the same value in {column}, so there is no spread to judge by."
  zh: "{column} 各行取值相同，没有离散程度可供判断。"
unreadable:
  en: "{column} was not judged where it holds no finite number."
  zh: "{column} 不是有限数值的记录未作判断。"
incomplete:
  en: "Rows that lack a finite number in one of {columns} were not judged."
  zh: "{columns} 中有任一列不是有限数值的记录未作判断。"
incomplete-or-few:
  en: "Rows that lack a finite number in one of {columns}, or whose group has fewer than {least} rows, were not judged."
  zh: "{columns} 中有任一列不是有限数值，或所在分组少于 {least} 行的记录未作判断。"
many-columns:
  en: "There are {count} columns, and the method takes at most {most}."
  zh: "共有 {count} 列，该方法最多支持 {most} 列。"
