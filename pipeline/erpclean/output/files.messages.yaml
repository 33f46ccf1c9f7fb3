unwritable:
  en: "{path} could not be written: {reason}."
  zh: "无法写入 {path}：{reason}。"
locked:
  en: "{path} could not be written: {reason}. If it is open in Excel, close it."
  zh: "无法写入 {path}：{reason}。如果它正在 Excel 中打开，请先关闭。"
