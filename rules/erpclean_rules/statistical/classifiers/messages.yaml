no-input:
  en: '{table} has no column "{column}", and refers to no table that has it.{hint}'
  zh: '{table} 没有名为“{column}”的列，它引用的表中也没有。{hint}'
column-unread:
  en: 'this needs the column "{column}" of {table}. Check the name, and list {table} under tables.'
  zh: '此项需要 {table} 的“{column}”列。请核对列名，并把 {table} 列入 tables。'

model-tree: {en: the ID3 tree, zh: ID3 决策树}
model-bp: {en: the BP network, zh: BP 神经网络}
model-bayes: {en: naive Bayes, zh: 朴素贝叶斯}
blank: {en: blank, zh: 空}
comma: {en: ", ", zh: "、"}
and: {en: "{first} and {last}", zh: "{first}、{last}"}
any-inputs: {en: any inputs, zh: 输入不限}
is-blank: {en: "no {column}", zh: "{column} = ∅"}
has-value: {en: "{column} {value}", zh: "{column} = {value}"}
compared: {en: "{column} {comparison}", zh: "{column} {comparison}"}
rows: {en: rows, zh: 记录}
sampled-rows: {en: sampled rows, zh: 抽样记录}
trusted-rows: {en: "rows of {table}", zh: "可信记录（{table}）"}
disagrees: {en: "{column} is {value}, but {reason}.", zh: "{column} 为 {value}，但{reason}。"}
leaf-says:
  en: "{hits} of the {size} {rows} with {path} have {predicted}"
  zh: "满足 {path} 的 {size} 条{rows}中，有 {hits} 条为 {predicted}"
model-says:
  en: "from {inputs}, {model} predicts {predicted}, with {percent}% confidence"
  zh: "根据 {inputs}，{model}预测为 {predicted}（置信度 {percent}%）"
network-says:
  en: "from {inputs}, the BP network expects about {predicted}, within {low} to {high}"
  zh: "根据 {inputs}，BP 神经网络预计约为 {predicted}，正常范围为 {low} 至 {high}"

winner:
  en: "{column} is judged by {model}, which did best on held-out rows: {accuracy:.1%} right."
  zh: "{column} 的判断方法：{model}。它在留出记录上表现最好，准确率 {accuracy:.1%}。"
identifier:
  en: "{column} is left out of the inputs: nearly every row has a value of its own."
  zh: "{column} 几乎每行取值都不同，未用作输入。"
unordered:
  en: "The order of {column} does not list {values}, which are ranked above the rest."
  zh: "{column} 的 order 中未列出 {values}，已将其排在最高。"
train-unread: {en: "The trusted table {table} was not read.", zh: "未读取到可信表 {table}。"}
too-few-rows:
  en: "There are too few usable rows: {count}, where the method needs {least}."
  zh: "可用记录太少：只有 {count} 行，该方法至少需要 {least} 行。"
no-inputs: {en: No column is left to predict from., zh: 没有可用于预测的列。}
one-class:
  en: "{column} has no two different values, so there is nothing to learn."
  zh: "{column} 没有两种以上的取值，无从学习。"
no-classes:
  en: "{column} has {count} values, nearly one for each row, so they are not classes. For a measure, use the method bp."
  zh: "{column} 有 {count} 种取值，几乎每行都不同，不是类别。连续数值请用 bp 方法。"
many-classes:
  en: "{column} has {count} values, and this method takes at most {most}."
  zh: "{column} 有 {count} 种取值，该方法最多支持 {most} 种。"
unpredictable:
  en: "The inputs do not predict {column} well enough to judge it: {accuracy:.0%} of {count} held-out rows were right, and the commonest value alone gives {commonest:.0%}."
  zh: "输入列不足以预测 {column}：{count} 条留出记录的准确率为 {accuracy:.0%}，而只猜最常见的值就有 {commonest:.0%}。"
no-relation:
  en: "The inputs do not predict {column}: the network did little better than the median."
  zh: "输入列无法预测 {column}：神经网络并不比直接取中位数好多少。"
not-converged:
  en: "The network did not converge in {epochs} epochs. Raise epochs."
  zh: "神经网络在 {epochs} 轮内未收敛，请增大 epochs。"
unseen:
  en: "{column} was not judged in rows that hold a value, or a combination of values, that the model had not seen."
  zh: "部分记录含有模型未见过的取值或取值组合，其 {column} 未作判断。"
