refused: {en: "Nothing was recorded.", zh: "未记录任何处理意见。"}
problem: {en: "{at}: {what}", zh: "{at}：{what}"}
more: {en: "And {count} more.", zh: "另有 {count} 条。"}
unknown:
  en: "no finding has this id. erpclean findings lists them."
  zh: "没有此编号的问题。可用 erpclean findings 查看编号。"
fixed:
  en: "this finding is already fixed in the source, so the decision is stale."
  zh: "该问题已在数据源中解决，处理意见已过时。"
stale:
  en: "this decision is stale: the values have changed since it was made. Look at the finding again."
  zh: "处理意见已过时：相关数据此后已有变动，请重新查看该问题。"
stale-cell:
  en: "this decision is stale: the values have changed since it was made, and {column} is now {value}. Look at the finding again."
  zh: "处理意见已过时：相关数据此后已有变动，{column} 现为{value}。请重新查看该问题。"
stale-proposal:
  en: "this decision is stale: the proposal is now {proposal}. Look at the finding again."
  zh: "处理意见已过时：建议值现为{proposal}，请重新查看该问题。"
stale-correction:
  en: "this decision is stale: the finding is about the correction {value}, which is no longer in force. Run erpclean again, then look at the cell."
  zh: "处理意见已过时：该问题针对的更正值{value}已不再有效。请重新运行 erpclean 后再查看该单元格。"
stale-cause:
  en: "this decision is stale: a later run has added this finding to the cause, or changed it. Look at the cause again."
  zh: "处理意见已过时：此后的运行在该根因下新增或更新了此问题，请重新查看该根因。"
bad-stamp:
  en: "its stamp is damaged. Export the findings again."
  zh: "校验码已损坏，请重新导出问题清单。"
twice:
  en: "it conflicts with another decision given here for the same finding or cell."
  zh: "与本次提交中对同一问题或同一单元格的另一条处理意见冲突。"
conflict-newer:
  en: "it conflicts with a newer decision: {decision}."
  zh: "与更新的处理意见冲突：{decision}。"
conflict:
  en: "it conflicts with the decision in force: {decision}."
  zh: "与现行的处理意见冲突：{decision}。"
unknown-decision:
  en: "the audit log has no decision {id}. Leave out --seen to be told which decision is in force."
  zh: "审计日志中没有编号为 {id} 的处理意见。去掉 --seen 即可看到现行的处理意见。"
conflict-option:
  en: " To overrule it, add --seen {id}."
  zh: "如要推翻，请加上 --seen {id}。"
conflict-export:
  en: " This workbook does not show it, so export the findings again."
  zh: "该工作簿未显示此意见，请重新导出问题清单。"
quoted-value: {en: '"{value}"', zh: "“{value}”"}
blank-value: {en: blank, zh: 空值}
did-approve: {en: "{by} approved {value} for {column}", zh: "{by} 已批准将 {column} 改为{value}"}
did-correct: {en: "{by} corrected {column} to {value}", zh: "{by} 已将 {column} 更正为{value}"}
did-reject:
  en: "{by} rejected the proposal {proposal} for {column}, which is {value}"
  zh: "{by} 已驳回 {column} 的建议值{proposal}，现值为{value}"
did-accept: {en: "{by} accepted {value} in {column} as right", zh: "{by} 已确认 {column} 的现值{value}无误"}
did-approve-finding: {en: "{by} approved the proposal {value}", zh: "{by} 已批准建议值{value}"}
did-reject-finding: {en: "{by} rejected the proposal {proposal}", zh: "{by} 已驳回建议值{proposal}"}
did-accept-finding: {en: "{by} accepted the values as right", zh: "{by} 已确认现值无误"}
did-undo-finding: {en: "{by} undid the decision", zh: "{by} 已撤销处理意见"}
nothing-to-undo: {en: "there is no decision to undo.", zh: "没有可撤销的处理意见。"}
bad-action:
  en: '"{action}" is not a decision. The choices are: {actions}.'
  zh: "“{action}”不是有效的处理意见。可选：{actions}。"
value-alone:
  en: 'it has a corrected value but no decision. Choose "correct", or clear the value.'
  zh: "填写了更正值，但没有处理意见。请选择“更正”，或清空该值。"
bad-value:
  en: "a value must be plain text of at most {most} characters."
  zh: "更正值须为普通文本，且不超过 {most} 个字符。"
bad-reason:
  en: "a reason must be plain text of at most {most} characters."
  zh: "理由须为普通文本，且不超过 {most} 个字符。"
bad-name:
  en: "Say who decides, in at most {most} characters."
  zh: "请填写处理人，且不超过 {most} 个字符。"
unused-value:
  en: 'the value {value} was given, but only "correct" uses a value. Choose "correct", or clear the value.'
  zh: "填写了{value}，但只有“更正”才会采用填写的值。请选择“更正”，或清空该值。"
unused-column:
  en: 'only "correct" takes a column.'
  zh: "只有“更正”才能指定列。"
no-proposal:
  en: "this finding proposes no value. Correct it, or accept it as right."
  zh: "该问题没有建议值。请更正，或确认原值无误。"
no-row:
  en: "this finding is about a whole table, so it has no cell to correct."
  zh: "该问题针对整张表，没有可更正的单元格。"
name-a-column:
  en: "this finding is about a whole row, so name the column to correct (--column, or corrected_column in a workbook): {columns}."
  zh: "该问题针对整行，请指明要更正的列（--column，或工作簿中的“更正列”）：{columns}。"
other-column:
  en: "this finding is about {column}, and only that cell can be corrected."
  zh: "该问题针对 {column} 列，只能更正该单元格。"
no-column:
  en: 'the row has no column "{column}".{hint}'
  zh: "该行没有名为“{column}”的列。{hint}"
no-value:
  en: "a correction needs the right value (--value, or corrected_value in a workbook)."
  zh: "更正时必须填写正确的值（--value，或工作簿中的“更正值”）。"
whitespace-value:
  en: 'the value is only whitespace. To blank the cell, use --value "", the check box on the site, or (blank) in a workbook.'
  zh: "填写的值只有空白字符。如要清空单元格，请用 --value \"\"、网页上的复选框，或在工作簿中填写“（空）”。"
source-value:
  en: "{column} is {value} in the source already. To go back to that value, undo the correction or reject the repair."
  zh: "数据源中 {column} 本来就是{value}。如要恢复该值，请撤销更正或驳回修复。"
same-value:
  en: "the cell holds that value already. If it is right, accept it."
  zh: "单元格已经是该值。如原值无误，请选择“确认无误”。"
