partitioned:
  en: "The table has over {limit:,} rows, so its undeclared relations were sought in parts. No other table was compared with its keys or its totals."
  zh: "该表超过 {limit:,} 行，因此分批发现其中的数据关系，未用它的主键或合计值核对其他表。"
