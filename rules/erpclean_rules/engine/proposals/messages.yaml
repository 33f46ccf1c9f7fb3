not-storable:
  en: " No value is proposed: {reason}"
  zh: "不给出建议值：{reason}"
violates-rule:
  en: ' However, "{proposed}" is not proposed, because it would cause this finding: {reason}'
  zh: "但不建议改为“{proposed}”，因为那样会产生以下问题：{reason}"
outdated:
  en: ' However, "{proposed}" is not proposed, because it rests on a value that has since been changed in the cleaned tables.'
  zh: "但不建议改为“{proposed}”，因为它所依据的值已在清洗后的表中更改。"
