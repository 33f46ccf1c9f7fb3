bad-components:
  en: 'components must be a number such as 3, a share such as 85%, or "eigenvalue", not "{given}".'
  zh: 'components 应为个数（如 3）、累计贡献率（如 85%）或 eigenvalue，而不是“{given}”。'
other-method:
  en: "{key} is no setting of the method {method}; it belongs to {methods}."
  zh: "{key} 不是 {method} 方法的设置项，它属于 {methods}。"
