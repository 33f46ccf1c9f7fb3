# Every rule. `erpclean rules` and docs/rules.md are made from this.
Any table:
  extract-incomplete:
    severity: error
    repair: none
    flags: {en: "A table is empty, or differs from its control total", zh: 表为空，或行数与控制总数不符}
    spares: Tables declared optional
  value-required-missing:
    severity: error
    repair: none
    flags: {en: A required value is blank, zh: 必填值为空}
    spares: Zero; the code NA; text lines and top rows of a BOM
  value-unparseable:
    severity: error
    repair: suggested
    flags: {en: A value is not the number or date that its column holds, zh: 值不是该列应有的数字或日期}
    spares: Placeholder dates
  value-out-of-range:
    severity: error
    repair: none
    flags: {en: "A value is outside its declared bounds, list or pattern", zh: 值超出声明的范围、取值或格式}
    spares: Declared markers for "unset"
  key-duplicate:
    severity: error
    repair: none
    flags: {en: Rows share a unique key or an item code, zh: 多行的唯一键或物料编码相同}
    spares: Rows of different sites or revisions
  check-failed:
    severity: error
    repair: none
    flags: {en: A row breaks one of your own checks, zh: 某行不满足自定义条件}
    spares: Rows where the condition is NULL
  reference-missing:
    severity: error
    repair: suggested
    blocks: true
    flags: {en: A code matches no row of its master table (a warning on an expired or cancelled row), zh: 编码在主数据中不存在（已失效或已取消的行为警告）}
    spares: Blanks; text lines; codes outside a filtered master
  reference-inactive:
    severity: warning
    repair: suggested
    flags: {en: "A live BOM, routing or open order uses something disabled", zh: 有效的 BOM、工艺路线或未结订单引用了已停用的对象}
    spares: History; parts that are running out, with stock and a successor
  code-malformed:
    severity: warning
    repair: derived
    flags: {en: "A code has stray blanks, hidden characters, spreadsheet damage, or the wrong case, width or zeros", zh: 编码含多余空格、不可见字符、被电子表格改坏，或大小写、全半角、前导零不符}
    spares: Quotes, slashes, inner blanks and Chinese; padded CHAR columns. Only trimming is derived
  date-order-reversed:
    severity: error
    repair: suggested
    flags: {en: An end date lies before its start, zh: 结束日期早于开始日期}
    spares: The same day; open ends; actual before planned
  divisor-not-positive:
    severity: error
    repair: none
    blocks: true
    flags: {en: "A base quantity, denominator, factor, price unit, batch size or efficiency is zero or less", zh: 基本数量、分母、换算率、价格单位、批量或效率不大于零}
    spares: Unused fields; zero declared as "unset"
  uom-conversion-missing:
    severity: error
    repair: none
    blocks: true
    flags: {en: A line's unit does not convert to the item's stock unit, zh: 行单位无法换算为物料的库存单位}
    spares: Conversions for one item; lines with a factor of their own
  value-outlier:
    severity: warning
    repair: suggested
    thresholds: {score: 3.5, ratio: 3, peers: 8}
    flags: {en: A usage or run time is far from that of comparable rows, zh: 用量或工时与同类行相差悬殊}
    spares: Differences of unit, base quantity, batch size or product family; values that several rows share
Item master:
  item-probable-duplicate:
    severity: warning
    repair: none
    flags: {en: Two codes seem to be one item, zh: 两个编码疑似同一物料}
    spares: Other sizes, grades or revisions; blank specifications; substitutes and successors
  item-make-without-bom:
    severity: error
    repair: none
    blocks: true
    flags: {en: A made item has no live BOM (a warning if nothing calls for it), zh: 自制件没有有效的 BOM（无需求时为警告）}
    spares: Variants with a template's BOM; configured and inactive items
  item-buy-without-source:
    severity: warning
    repair: suggested
    flags: {en: A bought item with demand has no live supplier, zh: 有需求的外购件没有有效的货源}
    spares: Customers' parts; variants sourced through their template
  item-planning-limits-conflict:
    severity: error
    repair: none
    flags: {en: Lot sizes or stock limits contradict each other, zh: 批量或库存上下限互相矛盾}
    spares: Zero for "no limit"; fields that the policy ignores
  uom-conversion-inconsistent:
    severity: error
    repair: suggested
    thresholds: {percent: 0.5}
    flags: {en: "Unit conversions disagree with each other, or with a stock quantity", zh: 单位换算互相矛盾，或与库存数量不符}
    spares: Rounding; catch weight; dated pack changes
BOM structure:
  bom-cycle:
    severity: error
    repair: none
    blocks: true
    flags: {en: An item goes into itself, zh: BOM 循环：物料直接或间接成为自身的子件}
    spares: Marked rework; by-products; shared subassemblies; lines of other dates, sites or unused alternatives
  bom-quantity-invalid:
    severity: error
    repair: none
    flags: {en: "A quantity is negative (a warning if zero, or a fraction of a serialised part)", zh: 用量为负（为零或序列号件用量为小数时为警告）}
    spares: By-products; consumables and reference lines; fractions of bulk material
  bom-line-duplicate:
    redundant_row: true
    severity: warning
    repair: none
    flags: {en: Lines of one BOM are alike in all but their ids, zh: 同一 BOM 中有内容完全相同的行}
    spares: Lines that differ in any other column; the repeats of an exploded BOM
  bom-effectivity-overlap:
    severity: error
    repair: suggested
    flags: {en: Two revisions of a line hold on the same day, zh: 同一行的前后两个版本有效期重叠}
    spares: Substitutes; touching dates where ends are exclusive; other lot sizes; past overlaps
  bom-effectivity-gap:
    severity: warning
    repair: suggested
    thresholds: {days: 365}
    flags: {en: "A line lapses and resumes, or a made item's last BOM expires", zh: 某行的有效期中断，或自制件的最后一个 BOM 即将失效}
    spares: Removals; replacements; phase-outs; seasonal recipes
  bom-parent-mismatch:
    severity: error
    repair: suggested
    blocks: true
    flags: {en: "A line, or its header, names another parent than the rest of its BOM", zh: BOM 行或表头的父项与该 BOM 的其余各行不一致}
    spares: Versions that many parents share, such as A; exploded BOMs; a top item's own row
  bom-default-ambiguous:
    severity: error
    repair: none
    blocks: true
    flags: {en: Planning would pick none or several of an item's BOMs, zh: 物料没有或有多个默认 BOM}
    spares: Ranked alternatives; other sites and lot sizes; versions where the newest wins
  bom-child-link-wrong:
    severity: error
    repair: suggested
    flags: {en: A line names another item's BOM or a dead one (a warning if it names none), zh: 子件引用了其他物料的或无效的 BOM（未引用时为警告）}
    spares: Pinned live revisions; lines that are not exploded; a template's BOM
  bom-scrap-out-of-range:
    severity: error
    repair: suggested
    thresholds: {percent: 50}
    flags: {en: Scrap or yield is impossible (a warning if scrap is only very high), zh: 损耗率或成品率不可能成立（损耗率过高时为警告）}
    spares: Yields above 100%
  bom-share-total-wrong:
    severity: warning
    repair: none
    thresholds: {percent: 0}
    flags: {en: "Substitutes' shares do not total 100%, or by-products' exceed it", zh: 替代料比例合计不是 100%，或副产品成本分摊超过 100%}
    spares: Overplanning up to `percent`; substitutes chosen by priority; cancelled lines
Levels and lead times:
  bom-level-exceeds-low-level-code:
    calculated: true
    severity: error
    repair: derived
    blocks: true
    flags: {en: A row's level is greater than its item's low-level code, zh: 所在层次大于低层码}
    spares: A level smaller than the code
  item-low-level-code-stale:
    calculated: true
    severity: error
    repair: derived
    blocks: true
    flags: {en: A low-level code is not the item's deepest level (a warning if planning order still holds), zh: 低层码不等于物料出现的最深层次（不影响计划顺序时为警告）}
    spares: Reserved codes from 999 up; depth from other alternatives and sites
  bom-level-inconsistent:
    calculated: true
    severity: error
    repair: derived
    flags: {en: A row's level is not its parent's plus one, zh: 所在层次不等于父项层次加一}
    spares: One item at several levels
  item-cumulative-lead-time-stale:
    calculated: true
    severity: warning
    repair: derived
    flags: {en: A cumulative lead time differs from the longest path of materials, zh: 累计提前期与最长物料路径不符}
    spares: Rounding to whole days; phantom time that the ERP ignores
  item-lead-time-missing:
    severity: warning
    repair: suggested
    flags: {en: A planned item has no lead time (an error if negative), zh: 计划物料没有提前期（为负时为错误）}
    spares: Phantoms; times from a supplier or routing; same-day supply, where it is usual
  item-lead-time-unrealistic:
    severity: warning
    repair: suggested
    thresholds: {percent: 50, days: 5, peers: 5}
    flags: {en: A lead time is far from what the last year's receipts took, zh: 提前期与近一年的实际到货天数相差很大}
    spares: Blanket orders; orders placed early on purpose
Routings:
  routing-missing:
    severity: warning
    repair: none
    flags: {en: A made item has no live routing, zh: 自制件没有有效的工艺路线}
    spares: Phantoms and kits; subcontracting; sites without routings
  routing-sequence-invalid:
    severity: error
    repair: none
    flags: {en: "Step numbers repeat or are partly blank, or next steps loop or dangle", zh: 工序号重复或部分为空，或后续工序成环、不存在}
    spares: Parallel, alternative and rework steps; gaps in the numbers
  routing-time-invalid:
    severity: error
    repair: none
    flags: {en: A time is negative (a warning if a step has no time at all), zh: 工时为负（完全没有工时为警告）}
    spares: Milestones; outside processing; steps that only wait
  bom-operation-missing:
    severity: error
    repair: none
    flags: {en: A BOM line names a step that its routing lacks, zh: BOM 行指定的工序不在工艺路线中}
    spares: A blank or zero step; phantoms
Work orders:
  work-order-bom-mismatch:
    severity: warning
    repair: suggested
    thresholds: {percent: 1}
    flags: {en: "An open order has another item's BOM, or materials that differ from its own", zh: 未结工单使用了其他物料的 BOM，或用料与其 BOM 不符}
    spares: Later BOM changes; substitutions; rework; rounding
  work-order-quantity-inconsistent:
    severity: error
    repair: none
    thresholds: {percent: 10}
    flags: {en: An order is for nothing or has negative output (a warning if it made too much), zh: 工单数量不大于零或完工数为负（超量完工为警告）}
    spares: Cancelled and disassembly orders
  work-order-status-conflict:
    severity: warning
    repair: suggested
    flags: {en: "An order's status contradicts its reservations, output or dates", zh: 工单状态与预留、产出或日期矛盾}
    spares: Orders closed short
  order-overdue:
    severity: warning
    repair: none
    thresholds: {days: 30}
    flags: {en: "A work, purchase or sales order is long overdue", zh: 生产、采购或销售订单严重逾期}
    spares: Blanket and held orders
Stock:
  stock-negative:
    severity: error
    repair: none
    flags: {en: A balance is below zero (a warning where that is allowed), zh: 库存为负（允许负库存时为警告）}
    spares: Virtual locations; rounding dust; rows that net to zero or more
  stock-ledger-mismatch:
    severity: error
    repair: suggested
    flags: {en: A balance differs from its opening plus its movements, zh: 结存不等于期初加收发合计}
    spares: Cancelled and unposted movements
  stock-reservation-mismatch:
    severity: error
    repair: suggested
    flags: {en: "A reserved quantity is negative, or differs from its open reservations", zh: 预留量为负，或与未结预留合计不符}
    spares: Reservations beyond the stock on hand
  stock-value-inconsistent:
    severity: warning
    repair: none
    flags: {en: "No stock has a value, or quantity and value have opposite signs", zh: 无数量却有金额，或数量与金额正负相反}
    spares: Rounding; stock valued at zero
  stock-tracking-invalid:
    severity: error
    repair: none
    flags: {en: "Tracked stock lacks its lot or serial, or one serial is held twice", zh: 受控库存缺少批号或序列号，或同一序列号结存大于 1}
    spares: Returns that net to one; one serial on different items
Prices:
  price-not-positive:
    severity: warning
    repair: none
    flags: {en: "A price is negative, or zero for no reason", zh: 单价为负，或无故为零}
    spares: Free goods, samples, rebates and kit parts; full discounts
  discount-out-of-range:
    severity: error
    repair: suggested
    flags: {en: A discount exceeds the price (a warning if negative), zh: 折扣超过全价（为负时为警告）}
    spares: Exactly 100%
  line-amount-mismatch:
    calculated: true
    severity: error
    repair: suggested
    flags: {en: "A line's amount is not quantity × price, less discounts", zh: 金额不等于数量 × 单价减折扣}
    spares: Rounding of price and amount; included tax; returns. Derived with `amounts_computed`
  price-validity-overlap:
    severity: warning
    repair: suggested
    flags: {en: Two different prices hold at once, zh: 同一时间有两个不同的价格}
    spares: Ranked prices; lists where the newest wins; expired prices
  price-outlier:
    severity: warning
    repair: suggested
    thresholds: {ratio: 3, peers: 5}
    flags: {en: A net price is far from the item's median of that year and the last, zh: 净价与该物料当年及上年的中位价相差悬殊}
    spares: Free goods; quantity breaks; transfer prices; other currencies
Statistics and classifiers:
  outlier-sigma: &learned
    severity: warning
    repair: none
    flags: {en: A number lies more than three standard deviations from the mean, zh: 数值偏离均值超过三倍标准差}
    spares: ""
  outlier-cluster: {<<: *learned, flags: {en: A row lies far from every cluster of rows, zh: 某行远离所有聚类}}
  outlier-pca: {<<: *learned, flags: {en: A row breaks the way in which its columns vary together, zh: 某行不符合各列共同变化的规律}}
  outlier-bp: {<<: *learned, repair: suggested, flags: {en: A number is far from what a network predicts from its row, zh: 数值与 BP 神经网络的预测相差很大}}
  outlier-score: {<<: *learned, flags: {en: A row stands out by several measures together, zh: 综合多种方法，某行明显异常}}
  mismatch-tree: {<<: *learned, repair: suggested, flags: {en: A value differs from what a decision tree predicts, zh: 取值与决策树的判断不符}}
  mismatch-bp: {<<: *learned, repair: suggested, flags: {en: A value differs from what a network predicts, zh: 取值与 BP 神经网络的判断不符}}
  mismatch-bayes: {<<: *learned, repair: suggested, flags: {en: A value differs from what naive Bayes predicts, zh: 取值与朴素贝叶斯的判断不符}}
  mismatch-auto: {<<: *learned, repair: suggested, flags: {en: A value differs from what the best of the classifiers predicts, zh: 取值与最优分类器的判断不符}}
