bad-encoding:
  en: 'there is no encoding "{name}". The usual ones are utf-8, gb18030, utf-16 and windows-1252.'
  zh: "没有名为“{name}”的编码。常用的有 utf-8、gb18030、utf-16 和 windows-1252。"
bad-delimiter:
  en: 'must be one ASCII character, such as ";", or one of comma, semicolon and tab.'
  zh: '应为一个半角字符（如 ";"），或 comma、semicolon、tab 之一。'
