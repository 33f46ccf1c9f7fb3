not-per-column:
  en: 'write this as COLUMN=VALUE, such as quantity=3000 or credit=C,B,A, not "{given}".'
  zh: '应写成“列=值”，如 quantity=3000 或 credit=C,B,A，而不是“{given}”。'
order-repeats: {en: "a value is listed twice.", zh: "有一个值重复出现。"}
not-an-input:
  en: '{key} names "{column}", which is not among the columns in from.{hint}'
  zh: '{key} 中的“{column}”不在 from 所列的列中。{hint}'
from-itself:
  en: '"{column}" is the column to predict, so it can be neither an input nor binned.'
  zh: '“{column}”是要预测的列，不能同时作为输入，也不能分箱。'
