no-folder:
  en: "The target's folder, {folder}, does not exist. Nothing was written."
  zh: "目标库所在的文件夹 {folder} 不存在，未写入任何内容。"
cannot-lock:
  en: "The target {where} cannot be written: {reason}. Nothing was published."
  zh: "无法写入目标库 {where}：{reason}。未发布任何内容。"
