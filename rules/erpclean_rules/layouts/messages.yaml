layout-double:
  en: "{tables} are the same table of this ERP, so none of them was given its role. List the one that you mean under `tables`."
  zh: "{tables} 对应该 ERP 的同一张表，因此都未指定角色。请在 tables 中只列出要用的那一张。"
lacks-tables:
  en: "Not checked as {role}: that needs {tables} too."
  zh: "未按 {role} 检查：还需要表 {tables}。"
lacks-columns:
  en: "Not checked as {role}: it lacks columns that this ERP's table has."
  zh: "未按 {role} 检查：缺少该 ERP 此表应有的列。"
left-alone:
  en: "It looks like {role}, but was not checked as such. {why}"
  zh: "该表看起来像 {role}，但未按此角色检查。{why}"
two-columns:
  en: "The columns {columns} fit {field} equally well, so neither was chosen. Name one under `fields`."
  zh: "列 {columns} 都可能是 {field}，因此都未采用。请在 fields 中指定一列。"
two-headers:
  en: "{tables} fit as its header equally well, so neither was chosen. Name one under `joins`."
  zh: "{tables} 都可能是它的表头，因此都未采用。请在 joins 中指定一张。"
two-roles:
  en: "It fits the roles {roles} equally well, so it was given neither. Set its `role`."
  zh: "该表同样符合角色 {roles}，因此都未采用。请设置它的 role。"
two-tables:
  en: "{tables} fit the role {role} equally well, so neither was chosen. Give one of them that `role`."
  zh: "{tables} 同样符合角色 {role}，因此都未采用。请为其中一张表设置该 role。"
a-copy:
  en: "{tables} both fit the role {role}. By its name this one is the copy, so it was given none."
  zh: "{tables} 都符合角色 {role}。从表名看此表是副本，因此未指定角色。"
not-items:
  en: "Most of the codes in it are not in {masters}."
  zh: "其中大部分编码不在 {masters} 中。"
not-its-master:
  en: "{masters} was not taken as the item master: it lacks most of the parents or components of {bom}."
  zh: "未把 {masters} 当作物料主文件：{bom} 的大部分父项或子项不在其中。"
two-id-ranges:
  en: "Its ids could be those of any of {tables}. Map it with `joins`."
  zh: "其中的内码可能属于 {tables} 中的任何一张表。请用 joins 指明。"
parent-once:
  en: "{column} names each parent on one row only, as merged cells do. Fill it in on every row."
  zh: "{column} 中每个父项只出现在一行，像是合并单元格。请把每一行都填上。"
not-indented:
  en: "It has no parent column, and by {column} its rows are not in the order of an indented BOM."
  zh: "该表没有父项列，且从 {column} 看，各行也不是按多级 BOM 的展开顺序排列的。"
status-unread:
  en: "Nothing here says clearly which orders are still open, so order-overdue is off. Map `closed` to use it."
  zh: "无法从该表判断哪些订单尚未关闭，因此未检查 order-overdue。映射 closed 字段后即可检查。"
no-ends:
  en: "Its headers do not say which columns hold the parent and the component. Name them under `fields`."
  zh: "从表头看不出哪两列是父项和子项，请在 fields 中指明。"
