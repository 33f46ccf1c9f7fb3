ambiguous-number:
  en: '{table}, row {row}: "{value}" in {column} could hold decimals or thousands. Say which mark comes before the decimals, in config.yaml: decimal: "." or decimal: ",".'
  zh: '{table} 第 {row} 行：{column} 列的“{value}”既可能是小数，也可能带千位分隔符。请在 config.yaml 中指明小数点：decimal: "." 或 decimal: ","。'
ambiguous-date:
  en: '{table}, row {row}: the dates in {column}, such as "{value}", fit more than one order of day, month and year. Say which in config.yaml: date_order: dmy, mdy or ymd.'
  zh: '{table} 第 {row} 行：{column} 列的日期（如“{value}”）无法分辨日、月、年的顺序。请在 config.yaml 中指明：date_order: dmy（日月年）、mdy（月日年）或 ymd（年月日）。'
read-as-text:
  en: "{reason} Until then the column is read as text."
  zh: "{reason}在此之前，该列按文本读取。"
borrowed-decimal:
  en: "{table}: numbers such as 1,234 or 1.234 in {columns} were read with {choice}, as the rest of the file suggests. If that is wrong, set decimal."
  zh: "{table}：根据文件的其余部分，{columns} 列中 1,234、1.234 这类数字按{choice}读取。如果不对，请设置 decimal。"
borrowed-order:
  en: "{table}: the dates in {columns} fit more than one order, and were read {choice}, as the way the file is written suggests. If that is wrong, set date_order."
  zh: "{table}：{columns} 列的日期有多种读法，已根据文件的写法按{choice}读取。如果不对，请设置 date_order。"
"choice-.": {en: a decimal point, zh: “点为小数点”}
"choice-,": {en: a decimal comma, zh: “逗号为小数点”}
choice-dmy: {en: day first, zh: “日、月、年”}
choice-mdy: {en: month first, zh: “月、日、年”}
choice-ymd: {en: year first, zh: “年、月、日”}
