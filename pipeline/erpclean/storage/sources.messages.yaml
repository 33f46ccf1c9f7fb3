work-directory-unwritable:
  en: "The work folder {directory} cannot be written: {reason}. Nothing was published.\nMake room there, or set work_folder."
  zh: "无法写入工作文件夹 {directory}：{reason}。未发布任何内容。\n请腾出空间，或用 work_folder 另行指定。"
