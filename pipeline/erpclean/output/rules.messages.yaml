# Each rule in a few words, for headings and filters. One that is not here is shown by its id.
extract-incomplete: {en: Incomplete extract, zh: 数据抽取不完整}
value-required-missing: {en: Required value missing, zh: 必填值缺失}
value-unparseable: {en: Not a number or date, zh: 无法识别的数字或日期}
value-out-of-range: {en: Value out of range, zh: 取值超出范围}
key-duplicate: {en: Duplicate key, zh: 键重复}
check-failed: {en: Check failed, zh: 不满足自定义条件}
reference-missing: {en: Unknown code, zh: 引用的编码不存在}
reference-inactive: {en: Disabled record in use, zh: 引用了已停用的记录}
code-malformed: {en: Malformed code, zh: 编码书写有误}
date-order-reversed: {en: End before start, zh: 结束早于开始}
divisor-not-positive: {en: Divisor not above zero, zh: 基数或系数不大于零}
uom-conversion-missing: {en: No unit conversion, zh: 缺少单位换算}
uom-conversion-inconsistent: {en: Unit conversions disagree, zh: 单位换算不一致}
value-outlier: {en: Unusual usage or run time, zh: 用量或工时异常}
item-probable-duplicate: {en: Probable duplicate item, zh: 疑似一物多码}
item-make-without-bom: {en: Made item without a BOM, zh: 自制件没有 BOM}
item-buy-without-source: {en: Bought item without a supplier, zh: 外购件没有货源}
item-planning-limits-conflict: {en: Planning limits conflict, zh: 计划参数互相矛盾}
item-low-level-code-stale: {en: Stale low-level code, zh: 低层码未更新}
item-cumulative-lead-time-stale: {en: Stale cumulative lead time, zh: 累计提前期未更新}
item-lead-time-missing: {en: Lead time missing, zh: 提前期缺失}
item-lead-time-unrealistic: {en: Unrealistic lead time, zh: 提前期与实际不符}
bom-cycle: {en: Loop in the BOM, zh: BOM 循环引用}
bom-quantity-invalid: {en: Invalid BOM quantity, zh: BOM 用量无效}
bom-line-duplicate: {en: Duplicate BOM line, zh: BOM 行重复}
bom-effectivity-overlap: {en: BOM dates overlap, zh: BOM 有效期重叠}
bom-effectivity-gap: {en: Gap in BOM dates, zh: BOM 有效期中断}
bom-default-ambiguous: {en: No single default BOM, zh: 默认 BOM 不唯一}
bom-child-link-wrong: {en: Wrong link to a sub-BOM, zh: 下级 BOM 链接有误}
bom-scrap-out-of-range: {en: Scrap out of range, zh: 损耗率超出范围}
bom-share-total-wrong: {en: Shares do not add up, zh: 比例合计有误}
bom-level-exceeds-low-level-code: {en: Level exceeds low-level code, zh: 所在层次大于低层码}
bom-level-inconsistent: {en: Inconsistent BOM level, zh: BOM 层次不一致}
bom-operation-missing: {en: Operation not in the routing, zh: 工序不在工艺路线中}
routing-missing: {en: Made item without a routing, zh: 自制件没有工艺路线}
routing-sequence-invalid: {en: Invalid operation sequence, zh: 工序顺序有误}
routing-time-invalid: {en: Invalid operation time, zh: 工时无效}
work-order-bom-mismatch: {en: Order differs from its BOM, zh: 工单与 BOM 不符}
work-order-quantity-inconsistent: {en: Inconsistent order quantities, zh: 工单数量不一致}
work-order-status-conflict: {en: Order status conflict, zh: 工单状态矛盾}
order-overdue: {en: Overdue order, zh: 订单逾期}
stock-negative: {en: Negative stock, zh: 负库存}
stock-ledger-mismatch: {en: Stock differs from the ledger, zh: 库存与流水不符}
stock-reservation-mismatch: {en: Reservations do not add up, zh: 预留量不符}
stock-value-inconsistent: {en: Inconsistent stock value, zh: 库存金额与数量不符}
stock-tracking-invalid: {en: Invalid lot or serial, zh: 批次或序列号有误}
price-not-positive: {en: Price not above zero, zh: 单价不大于零}
discount-out-of-range: {en: Discount out of range, zh: 折扣超出范围}
line-amount-mismatch: {en: Line amount does not add up, zh: 行金额计算不符}
price-validity-overlap: {en: Price dates overlap, zh: 价格有效期重叠}
price-outlier: {en: Unusual price, zh: 价格异常}
outlier-sigma: {en: Outside the sigma limits, zh: 超出 σ 界限}
outlier-cluster: {en: Far from every cluster, zh: 远离所有聚类}
outlier-pca: {en: Unusual combination (PCA), zh: 取值组合异常（主成分）}
outlier-bp: {en: Unusual for the BP network, zh: 与 BP 网络的估计不符}
outlier-score: {en: Unusual row, zh: 异常记录}
mismatch-tree: {en: The decision tree disagrees, zh: 与决策树的判断不符}
mismatch-bp: {en: The BP network disagrees, zh: 与 BP 网络的判断不符}
mismatch-bayes: {en: Naive Bayes disagrees, zh: 与朴素贝叶斯的判断不符}
number-unusual: {en: Unusual number, zh: 数值异常}
date-unusual: {en: Unusual date, zh: 日期异常}
dependency-broken: {en: Differs from matching rows, zh: 与同类记录不一致}
formula-broken: {en: Does not follow the formula, zh: 不符合计算关系}
key-repeated: {en: Repeated identifier, zh: 标识重复}
pattern-broken: {en: Unusual format, zh: 格式异常}
reference-unmatched: {en: Code matches nothing, zh: 编码没有对应记录}
spelling-variant: {en: Spelling variant, zh: 写法不一致}
value-not-plain: {en: Not a plain value, zh: 值中夹有多余内容}
value-unexpectedly-blank: {en: Unexpected blank, zh: 不应为空}
bom-parent-mismatch: {en: Line names another parent, zh: 父项与所属 BOM 不一致}
