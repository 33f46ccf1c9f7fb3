few-for-clusters:
  en: "{count} clusters need at least {least} rows. Ask for fewer, or leave their number out."
  zh: "聚为 {count} 类至少需要 {least} 行。请减少类数，或不指定类数。"
