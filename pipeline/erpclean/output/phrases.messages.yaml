# The words of the report and of the review site.
sheet-row: {en: "row {row}", zh: "第 {row} 行"}
whole-table: {en: the whole table, zh: 整张表}

is-error: {en: Error, zh: 错误}
is-warning: {en: Warning, zh: 警告}
is-new: {en: New, zh: 新增}
is-open: {en: Open, zh: 未处理}
is-returned: {en: Returned, zh: 再次出现}
is-accepted: {en: Accepted, zh: 已确认无误}
is-approved: {en: Approved, zh: 已批准}
is-corrected: {en: Corrected, zh: 已更正}
is-rejected: {en: Proposal rejected, zh: 建议已驳回}
is-fixed: {en: Fixed, zh: 已解决}
is-not-rechecked: {en: Not rechecked, zh: 未复查}
is-applied: {en: In the cleaned table, zh: 已写入清洗表}
is-derived: {en: Derived, zh: 推导}
is-suggested: {en: Suggested, zh: 建议}
is-none: {en: None, zh: 无}
is-predicted: {en: Predicted, zh: 预测}
is-rule: {en: Rule, zh: 规则}
is-learned: {en: Learned, zh: 统计学习}
is-edit: {en: edit the record, zh: 直接修改记录}
is-revise: {en: revise the BOM or routing if it is released, zh: 已发布的 BOM 或工艺路线须走变更}
is-adjust: {en: post an adjustment, zh: 过账调整单}
is-recalculate: {en: rerun the calculation in the ERP, zh: 在 ERP 中重新计算}
unchecked-decisions:
  en: "Decisions that no run has checked yet: {count:,}. They are included; run again to check them."
  zh: "有 {count:,} 条处理意见尚未经过运行检查。清单已按其更新，建议重新运行以作检查。"
