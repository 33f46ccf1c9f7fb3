busy:
  en: "Another run is working on {where}. Try again when it has finished."
  zh: "另一次运行正在使用 {where}，请待其结束后再试。"
