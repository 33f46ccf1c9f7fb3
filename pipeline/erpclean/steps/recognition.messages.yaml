left-out:
  en: "Took {taken} tables: the production tables and what they refer to. Left out {count:,} ({tables}). To clean others, list them under `tables`, or pass --table."
  zh: "已选取 {taken} 张表：生产相关的表及其引用的表。其余 {count:,} 张未处理（{tables}）。如需清洗其他表，请在 tables 中列出，或使用 --table。"
nothing-recognised:
  en: "None of the source's {count:,} tables was recognised as production data. Name the tables to clean with --table, or under `tables` in a configuration. Nothing was written."
  zh: "数据源的 {count:,} 张表中没有识别出生产数据。请用 --table 或配置文件中的 tables 指定要清洗的表。未写入任何内容。"
by-layout:
  en: "Recognised {title}: {tables}."
  zh: "已识别为 {title}：{tables}。"
by-headers:
  en: "Recognised from headers and values: {tables}."
  zh: "已根据表头和数据识别：{tables}。"
layout-unmet:
  en: "The layout of {title} gave no table here a role."
  zh: "{title} 的布局没有为此处的任何表指定角色。"
table-as: {en: "{table} ({role})", zh: "{table}（{role}）"}
fields: {en: "Read with {fields}.", zh: "字段对应关系：{fields}。"}
role-item: {en: items, zh: 物料}
role-bom: {en: BOM, zh: BOM}
role-unit: {en: units, zh: 计量单位}
role-unit_conversion: {en: unit conversions, zh: 单位换算}
role-work_centre: {en: work centres, zh: 工作中心}
role-operation: {en: operations, zh: 工序}
role-work_order: {en: work orders, zh: 工单}
role-requirement: {en: materials of work orders, zh: 工单用料}
role-stock: {en: stock, zh: 库存}
role-movement: {en: stock movements, zh: 库存流水}
role-reservation: {en: reservations, zh: 库存预留}
role-supplier: {en: suppliers, zh: 供应商}
role-customer: {en: customers, zh: 客户}
role-source: {en: sources of supply, zh: 货源}
role-purchase: {en: purchases, zh: 采购订单}
role-sale: {en: sales, zh: 销售订单}
role-price: {en: prices, zh: 价格}
file-title:
  en: "Written by `erpclean init`. Look it over, then run: erpclean run{options}"
  zh: "由 erpclean init 生成。确认无误后运行：erpclean run{options}"
file-secret:
  en: "The password stays out of this file. Set ERP_URL to {url}, with the password in it."
  zh: "密码不写入本文件。请把环境变量 ERP_URL 设为带密码的 {url}。"
file-target:
  en: "Where the cleaned tables and the audit log go. The source's own tables are never written."
  zh: "清洗后的表和审计日志写到这里。数据源自己的表绝不会被改动。"
file-layout:
  en: "What was recognised is written out below. Remove this line to recognise tables that you add."
  zh: "识别结果已全部写在下面。若希望自动识别以后添加的表，请删除此行。"
file-conventions:
  en: "How this ERP counts."
  zh: "该 ERP 的计算口径。"
file-top-level:
  en: "Say whether a top item is at level 0 or 1, and wrong levels are repaired, not just reported:"
  zh: "注明顶层物料的层次是 0 还是 1 之后，错误的层次和低层码会被自动修复，而不只是报告："
file-rules:
  en: "Rules that do not suit this source as they stand. `erpclean rules` lists them all."
  zh: "需要为此数据源调整的规则。erpclean rules 可列出全部规则。"
file-tables:
  en: "Only these tables are cleaned. `role` says what a table is; `fields`, which column holds what."
  zh: "只清洗下列表。role 说明表的角色，fields 说明各字段对应哪一列。"
file-rows: {en: "{rows:,} rows", zh: "{rows:,} 行"}
file-role-rows: {en: "{role}, {rows:,} rows", zh: "{role}，{rows:,} 行"}
file-relations:
  en: "Learned from the data; rows that break one are reported. Set one to false to strike it."
  zh: "以下规律从数据中学到，违反的行会被报告。不需要的规律请改为 false。"
file-exists:
  en: "{path} exists, and was left as it is. Pass --force to replace it, or --output to write another file."
  zh: "{path} 已存在，未作改动。可用 --force 覆盖，或用 --output 写到其他文件。"
file-not-yaml:
  en: "--output {path} exists and is no .yaml file. Nothing was written."
  zh: "--output {path} 已存在，且不是 .yaml 文件。未写入任何内容。"
file-written:
  en: "Wrote {path}. Look it over, then run: erpclean run{options}"
  zh: "已生成 {path}。确认无误后运行：erpclean run{options}"
