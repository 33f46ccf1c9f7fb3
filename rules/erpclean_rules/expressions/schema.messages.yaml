not-sql:
  en: "\"{text}\" is not one SQL condition.\n    Write, for example: start_at <= end_at. A name with blanks goes in \"double quotes\"."
  zh: "“{text}”不是一个 SQL 条件。\n    例如：start_at <= end_at。含空格的列名请加英文双引号。"
not-allowed:
  en: "a check may only compute on its own row, and cannot use {part}.\n    Its functions are: {functions}."
  zh: "条件只能对本行计算，不能使用 {part}。\n    可用函数：{functions}。"
no-column:
  en: "this check names no column."
  zh: "该条件没有引用任何列。"
too-big:
  en: "a check may have {length} characters and {depth} levels of nesting at most."
  zh: "一个条件最多 {length} 个字符、{depth} 层嵌套。"
