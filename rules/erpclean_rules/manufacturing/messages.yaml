# {column} and {value} are the flagged cell's. Any field may be quoted; {x_column} is its name.
convention-declared:
  en: "{meaning} (declared)."
  zh: "{meaning}（已声明）。"
convention-inferred:
  en: "{meaning} (inferred; to confirm, declare conventions: {{{name}: {value}}})."
  zh: "{meaning}（推断所得；如属实，请声明 conventions: {{{name}: {value}}}）。"
top_level-0: {en: Top items are at level 0, zh: 顶层物料的层次为 0}
top_level-1: {en: Top items are at level 1, zh: 顶层物料的层次为 1}
top_code-0: {en: Top items have low-level code 0, zh: 顶层物料的低层码为 0}
top_code-1: {en: Top items have low-level code 1, zh: 顶层物料的低层码为 1}
levels_count_expired-true: {en: Low-level codes count expired lines too, zh: 低层码计入已失效的行}
levels_count_expired-false: {en: Low-level codes count live lines only, zh: 低层码只计有效的行}
phantom_lead_time-ignored: {en: Cumulative lead times leave out phantoms' own time, zh: 累计提前期不计虚拟件自身的时间}
phantom_lead_time-counted: {en: Cumulative lead times include phantoms' own time, zh: 累计提前期计入虚拟件自身的时间}
purchase_lead_time-ignored: {en: Cumulative lead times leave out purchasing, zh: 累计提前期不含采购时间}
purchase_lead_time-counted: {en: Cumulative lead times include purchasing, zh: 累计提前期包含采购时间}
end_date-inclusive: {en: A row still holds on its end date, zh: 失效日期当天仍然有效}
end_date-exclusive: {en: A row no longer holds on its end date, zh: 失效日期当天即告失效}
scrap_unit-percent: {en: A scrap rate of 5 means 5%, zh: 损耗率 5 表示 5%}
scrap_unit-fraction: {en: A scrap rate of 0.05 means 5%, zh: 损耗率 0.05 表示 5%}
discount-percent: {en: A discount of 10 means 10% off, zh: 折扣 10 表示减价 10%}
discount-fraction: {en: A discount of 0.1 means 10% off, zh: 折扣 0.1 表示减价 10%}
discount-payable: {en: A discount of 0.9 means paying 90%, zh: 折扣 0.9 表示按九折付款}
same-day-usual:
  en: "{count} items have a lead time of 0, which is taken to mean same-day supply."
  zh: "有 {count} 个物料的提前期为 0，视为当日可供。"
flag-unreadable:
  en: '{column} holds values such as "{value}" that say neither yes nor no, so there {field} is unknown. Map it as {field}: {{when: "CONDITION"}}.'
  zh: "{column} 中有“{value}”等无法判断是或否的值，这些行的 {field} 视为未知。请改用 {field}: {{when: \"条件\"}} 映射。"

question:
  en: "{count} of {total} rows in {table} would be flagged ({flags}): is that how this plant works? If so, declare the convention or switch {rule} off; to list the rows, set its every_row to true."
  zh: "{table} 的 {total} 行中有 {count} 行会被标出（{flags}）：这是否是本厂的惯例？如是，请声明约定或关闭 {rule}；如需逐行列出，请将其 every_row 设为 true。"
asked-instead:
  en: "Most rows break the rule, so one question stands in for them."
  zh: "多数行都违反此规则，故只提出一个问题。"
unmapped:
  en: "It needs fields that are not mapped: {fields}."
  zh: "所需字段未映射：{fields}。"
below-loop:
  en: "These rows lie in or below a loop, and so have no level."
  zh: "这些行位于循环之中或其下，无法确定层次。"
above-loop:
  en: "These rows lie in or above a loop, and so have no cumulative lead time."
  zh: "这些行位于循环之中或其上，无法确定累计提前期。"
line-lost:
  en: "A line above these rows is broken, expired or not exploded, so they may lie deeper than the BOM shows."
  zh: "这些行的上层有错误、已失效或不展开的行，实际层次可能比 BOM 显示的更深。"
line-misplaced:
  en: "A line above or below these rows may name the wrong parent, so their values are not recomputed."
  zh: "这些行的上层或下层有一行的父项可能有误，因此未重新计算其取值。"
not-in-bom:
  en: "These made items are nowhere in the BOM, which may hold only some of the products."
  zh: "这些自制件完全没有出现在 BOM 中，BOM 可能只包含部分产品。"
time-unknown:
  en: "A lead time or a line below these rows is missing or wrong, so their longest path is unknown."
  zh: "这些行的下层缺少提前期或存在错误，无法确定最长路径。"
no-structure:
  en: "No BOM line tells which item goes into which."
  zh: "没有任何 BOM 行给出父子关系。"
bom-incomplete:
  en: "The BOM is empty or was read only in part."
  zh: "BOM 为空或只读取了一部分。"
extract-partial:
  en: "{table} was read only in part."
  zh: "{table} 只读取了一部分。"
master-partial:
  en: "These rows refer to codes outside the part of {master} that was read."
  zh: "这些行引用的编码不在 {master} 已读取的范围内。"

required:
  en: "{column} is blank, but planning needs it."
  zh: "{column} 为空，但计划运算需要它。"
negative:
  en: "{column} is {value}, but cannot be negative."
  zh: "{column} 为 {value}，但不能为负。"
divisor:
  en: "{column} is {value}, but other figures are divided by it, so it must be above 0."
  zh: "{column} 为 {value}，但它是除数，必须大于 0。"
ends-before-start:
  en: "{column} is {value}, which is before {start_column}, {start}."
  zh: "{column} 为 {value}，早于 {start_column}（{start}）。"
unknown-code:
  en: '{column} is "{value}", but {master} has no row with that {to}.'
  zh: "{column} 为“{value}”，但 {master} 中没有该 {to}。"
cited-otherwise:
  en: '{column} is "{value}", which no row cites, while "{meant}" is missing here and is cited {count} times.'
  zh: "{column} 为“{value}”，没有任何行引用它；而“{meant}”被引用了 {count} 次，本表中却没有。"
stray-characters:
  en: '{column} is "{value}", which has blanks at its ends or hidden characters.'
  zh: "{column} 为“{value}”，首尾有空格或含不可见字符。"
damaged-code:
  en: '{column} is "{value}", which looks like a code that a spreadsheet has changed.'
  zh: "{column} 为“{value}”，像是被电子表格改坏的编码。"
item-repeated:
  en: 'Several rows have {column} "{value}", but an item should have one.'
  zh: "多行的 {column} 同为“{value}”，但一个物料只应有一行。"
inactive:
  en: '{column} is "{value}", which is disabled in {master}, though this row is still in use.'
  zh: "{column} 为“{value}”，它在 {master} 中已停用，但本行仍在使用。"
odd-usage:
  en: "{column} of {component} in {parent} is {value}, but {count} comparable lines have about {median}."
  zh: "{parent} 中 {component} 的 {column} 为 {value}，而 {count} 个同类行约为 {median}。"
odd-run-time:
  en: "{column} is {value}, but {count} comparable steps at {work_centre} have about {median}."
  zh: "{column} 为 {value}，而 {work_centre} 的 {count} 道同类工序约为 {median}。"

same-part-number:
  en: "{value} has the same manufacturer and part number as {other}, so they may be one item."
  zh: "{value} 与 {other} 的制造商和制造商料号相同，可能是同一物料。"
same-description:
  en: "{value} has the same name, specification and unit as {other}, so they may be one item."
  zh: "{value} 与 {other} 的名称、规格和单位相同，可能是同一物料。"
no-bom:
  en: "{code} is made here, but has no live lines in {bom}."
  zh: "{code} 是自制件，但在 {bom} 中没有有效的行。"
no-routing:
  en: "{code} is made here, but has no live steps in {table}."
  zh: "{code} 是自制件，但在 {table} 中没有有效的工序。"
no-source:
  en: "{code} is bought and is needed, but has no live supplier."
  zh: "{code} 是外购件且有需求，但没有有效的供应商。"
no-lead-time:
  en: "{code} is planned, but {column} gives it no time, and neither does a supplier or a routing."
  zh: "{code} 参与计划，但 {column} 为空或为 0，供应商和工艺路线也未给出时间。"
lead-time-unrealistic:
  en: "{column} of {item} is {value} days, but the median of its last year's {count} receipts is {median}."
  zh: "{item} 的 {column} 为 {value} 天，但近一年 {count} 次到货的中位数为 {median} 天。"
above-limit:
  en: "{column} is {value}, which is above {limit_column}, {limit}."
  zh: "{column} 为 {value}，大于 {limit_column}（{limit}）。"
no-multiple-fits:
  en: "{column} is {value}, but no multiple of it lies between the smallest order and {max_lot_column}, {max_lot}."
  zh: "{column} 为 {value}，但在最小批量与 {max_lot_column}（{max_lot}）之间没有它的整数倍。"
no-fixed-lot:
  en: "{item} is ordered in fixed lots, but {column} gives no quantity."
  zh: "{item} 按固定批量订货，但 {column} 没有给出数量。"
converts-to-itself:
  en: "{column} from {from_unit} to itself is {value}. Either it should be {result}, or one of the units is wrong."
  zh: "{from_unit} 换算为自身的 {column} 为 {value}：应为 {result}，或者其中一个单位填错了。"
conversions-disagree:
  en: "{column} for {from_unit} is {value}, but the other conversions make it {implied}."
  zh: "{from_unit} 的 {column} 为 {value}，但按其他换算关系应为 {implied}。"
stock-quantity-differs:
  en: "{column} is {value}, but {quantity} × {conversion_factor} is {result}."
  zh: "{column} 为 {value}，但 {quantity} × {conversion_factor} = {result}。"
no-conversion:
  en: '{column} is "{value}", but {code} is stocked in "{stock_unit}", and no conversion leads there.'
  zh: "{column} 为“{value}”，但 {code} 的库存单位是“{stock_unit}”，两者之间没有换算关系。"

loop:
  en: "The line from {parent} to {component} is part of a loop, {path}, but no item can go into itself."
  zh: "{parent} 到 {component} 的这一行处于循环 {path} 之中，而物料不能成为自身的子件。"
tangle:
  en: "The line from {parent} to {component} lies in a tangle of loops, one of which is {path}, but no item can go into itself."
  zh: "{parent} 到 {component} 的这一行处于相互交织的多个循环之中，其中之一是 {path}，而物料不能成为自身的子件。"
quantity-negative:
  en: "{column} of {component} in {parent} is {value}, but only a by-product can be negative."
  zh: "{parent} 中 {component} 的 {column} 为 {value}，但只有副产品才能为负。"
quantity-zero:
  en: "{column} of {component} in {parent} is 0, so none would be planned."
  zh: "{parent} 中 {component} 的 {column} 为 0，将不会产生需求。"
quantity-fraction:
  en: "{column} of {component} in {parent} is {value}, but a serialised part comes in whole pieces."
  zh: "{parent} 中 {component} 的 {column} 为 {value}，但序列号件只能是整数。"
line-repeated:
  en: "{parent} has {count} lines for {component} that are alike in all but their ids."
  zh: "{parent} 有 {count} 行 {component}，除行号外完全相同。"
revisions-start-together:
  en: "The line for {component} in {parent} starts together with an earlier revision that holds through {end}, so both would be planned."
  zh: "{parent} 中 {component} 这一行与有效至 {end} 的旧版本同时生效，两行都会产生需求。"
revisions-overlap:
  en: "The line for {component} in {parent} still holds on {start}, when the line that follows it starts, so both would be planned."
  zh: "{parent} 中 {component} 这一行在 {start} 仍然有效，而接替它的行当天已生效，两行都会产生需求。"
line-lapses:
  en: "{parent} lacks this line for {component} from {start}, when the one before has ended, until {value}."
  zh: "{parent} 中 {component} 的上一版本自 {start} 起失效，而本行到 {value} 才生效，其间缺料。"
bom-expires:
  en: "The last BOM of {parent} ends on {value}, though the item is still needed after that."
  zh: "{parent} 的最后一个 BOM 于 {value} 失效，但此后仍需要该物料。"
foreign-parent:
  en: '{column} is "{value}", but the rest of the BOM {bom} is for {meant}.'
  zh: "{column} 为“{value}”，但 BOM {bom} 的其余部分都属于 {meant}。"
several-defaults:
  en: "{bom} is one of several BOMs of {parent} that planning could pick, but it needs just one."
  zh: "{parent} 有多个可被计划选中的 BOM，{bom} 是其中之一，但只应有一个。"
no-default:
  en: "{parent} has the live BOM {bom}, but none is its default."
  zh: "{parent} 有有效的 BOM {bom}，但没有默认 BOM。"
child-bom-wrong:
  en: '{column} is "{value}", which is not a live BOM of {component}.'
  zh: "{column} 为“{value}”，它不是 {component} 的有效 BOM。"
child-bom-blank:
  en: "{column} is blank, though {component} has a BOM of its own."
  zh: "{column} 为空，但 {component} 有自己的 BOM。"
no-yield:
  en: "{column} is {value}, but a yield must be above 0."
  zh: "{column} 为 {value}，但成品率必须大于 0。"
scrap-total:
  en: "{column} is {value}, which is 100% or more, so no quantity would be enough."
  zh: "{column} 为 {value}，达到或超过 100%，投入再多也不够。"
scrap-high:
  en: "{column} is {value}, which means more than {percent}% scrap."
  zh: "{column} 为 {value}，即损耗超过 {percent}%。"
substitute-shares:
  en: "The shares of substitute group {substitute_group} in {parent} total {percent}%, not 100%."
  zh: "{parent} 中替代组 {substitute_group} 的比例合计为 {percent}%，不是 100%。"
by-product-shares:
  en: "The by-products of {parent} bear {percent}% of its cost, which is more than all of it."
  zh: "{parent} 的副产品分摊了 {percent}% 的成本，超过了 100%。"

code-stale:
  en: "{column} of {code} is {value}, but should be {right}, its deepest level: {path}."
  zh: "{code} 的 {column} 为 {value}，应为其最深层次 {right}：{path}。"
code-of-top:
  en: "{column} of {code} is {value}, but no live BOM line uses it, so it should be {right}."
  zh: "{code} 的 {column} 为 {value}，但没有任何有效的 BOM 行用到它，应为 {right}。"
code-below-level:
  en: "{column} of {code} is {value}, though it stands at level {seen}; the code is the wrong one, and should be {right}: {path}."
  zh: "{code} 的 {column} 为 {value}，小于其所在层次 {seen}；错的是低层码，应为 {right}：{path}。"
level-unreadable:
  en: '{column} is "{value}", which is no level, so the row has no parent.'
  zh: "{column} 为“{value}”，不是层次，无法确定本行的父项。"
level-above-code:
  en: "{column} of {component} is {value}, which exceeds its low-level code, {code}; the BOM does not tell which is wrong."
  zh: "{component} 的 {column} 为 {value}，大于其低层码 {code}；无法从 BOM 判断错在哪一个。"
level-of-top:
  en: "{column} of {component} is {value}, but a top item's is {right}."
  zh: "{component} 的 {column} 为 {value}，但顶层物料应为 {right}。"
level-of-top-above-code:
  en: "{column} of {component} is {value}, which exceeds its low-level code, {code}; a top item's level is {right}."
  zh: "{component} 的 {column} 为 {value}，大于其低层码 {code}；顶层物料的层次应为 {right}。"
level-of-line:
  en: "{column} of {component} is {value}, but its parent {parent} lies at level {above}, so it should be {right}."
  zh: "{component} 的 {column} 为 {value}，但其父项 {parent} 在第 {above} 层，应为 {right}。"
level-of-line-above-code:
  en: "{column} of {component} is {value}, which exceeds its low-level code, {code}; its parent {parent} lies at level {above}, so it should be {right}."
  zh: "{component} 的 {column} 为 {value}，大于其低层码 {code}；其父项 {parent} 在第 {above} 层，应为 {right}。"
level-or-parent:
  en: '{column} of {component} is {value}, but with {parent_column} "{parent}" it should be {right}; other stored values bear {value} out, so {parent_column} may be the wrong one.'
  zh: "{component} 的 {column} 为 {value}，但按 {parent_column}“{parent}”应为 {right}；其他已存的取值都与 {value} 相符，因此有误的也可能是 {parent_column}。"
level-of-item:
  en: "{column} of {component} is {value}, but the nearest level at which the BOM has it is {right}."
  zh: "{component} 的 {column} 为 {value}，但它在 BOM 中最接近的层次是 {right}。"
level-of-item-above-code:
  en: "{column} of {component} is {value}, which exceeds its low-level code, {code}; the BOM has it at level {right}."
  zh: "{component} 的 {column} 为 {value}，大于其低层码 {code}；它在 BOM 中位于第 {right} 层。"
cumulative-stale:
  en: "{column} of {code} is {value}, but its longest path takes {right}: {path}."
  zh: "{code} 的 {column} 为 {value}，但其最长路径需要 {right}：{path}。"

step-unnumbered:
  en: "{column} is not set, though other steps of this routing are numbered."
  zh: "{column} 未填写，而该工艺路线的其他工序都有编号。"
step-repeated:
  en: "{column} is {value}, which another step of this routing has too."
  zh: "{column} 为 {value}，与该工艺路线的另一道工序重复。"
step-dangles:
  en: "{column} is {value}, but this routing has no such live step."
  zh: "{column} 为 {value}，但该工艺路线中没有这道有效工序。"
steps-loop:
  en: "{column} is {value}, from which the steps lead back to step {sequence}."
  zh: "{column} 为 {value}，由此又会回到工序 {sequence}。"
no-time:
  en: "Step {sequence} has neither a setup time nor a run time."
  zh: "工序 {sequence} 既没有准备时间，也没有加工时间。"
no-such-step:
  en: "{column} is {value}, but the routing of {parent} in {table} has no such live step."
  zh: "{column} 为 {value}，但 {table} 中 {parent} 的工艺路线没有这道有效工序。"

order-bom-foreign:
  en: '{column} is "{value}", which is not a BOM of {item}, the item ordered.'
  zh: "{column} 为“{value}”，它不是所生产物料 {item} 的 BOM。"
requirement-differs:
  en: "Order {work_order} requires {held} of {component}, but its BOM gives {right}."
  zh: "工单 {work_order} 需要 {held} 的 {component}，但按其 BOM 应为 {right}。"
made-for:
  en: "{column} is {value}, but by its BOM all of the order's materials are for {meant}."
  zh: "{column} 为 {value}，但按 BOM 推算，该工单的全部用料都对应 {meant}。"
bom-changed:
  en: "All open orders agree on another usage than this BOM line's, which has probably changed since."
  zh: "所有未结工单的用量一致，但与该 BOM 行不同，该行很可能是后来改过的。"
ordered-nothing:
  en: "{column} is {value}, but an order must be for more than 0."
  zh: "{column} 为 {value}，但工单数量必须大于 0。"
overproduced:
  en: "{column} is {value}, which is over {percent}% more than the {quantity} ordered."
  zh: "{column} 为 {value}，比工单数量 {quantity} 多出 {percent}% 以上。"
closed-with-supply:
  en: "The order is closed, but {column} still promises {value} to planning."
  zh: "工单已关闭，但 {column} 仍向计划承诺 {value}。"
closed-with-reservation:
  en: "Order {work_order} is closed, but still reserves {value} of {component}."
  zh: "工单 {work_order} 已关闭，但仍预留 {value} 的 {component}。"
unreleased-with-output:
  en: "The order is not released, yet has completed {completed}."
  zh: "工单尚未下达，却已完工 {completed}。"
in-the-future:
  en: "{column} is {value}, but an actual date cannot lie in the future."
  zh: "{column} 为 {value}，但实际日期不可能在将来。"
overdue:
  en: "The order is still open, though {column} was {value}, {days} or more days ago."
  zh: "订单仍未结清，而 {column} 为 {value}，已逾期 {days} 天以上。"

stock-negative:
  en: "The stock of {item} here is {net}, but physical stock cannot be negative."
  zh: "{item} 在此处的库存为 {net}，但实物库存不能为负。"
differs-from-movements:
  en: "{column} of {item} here is {held}, but the opening balance and the movements in {table} give {right}."
  zh: "{item} 在此处的 {column} 为 {held}，但期初加 {table} 中的收发合计为 {right}。"
differs-from-reservations:
  en: "{column} of {item} here is {held}, but its open reservations in {table} total {right}."
  zh: "{item} 在此处的 {column} 为 {held}，但 {table} 中的未结预留合计为 {right}。"
breaks-the-balance:
  en: '{column} is "{value}", but the quantities of {item} agree with {table} only if it is "{meant}".'
  zh: "{column} 为“{value}”，但只有改为“{meant}”，{item} 的数量才与 {table} 相符。"
value-without-stock:
  en: "{column} is {value}, though none of {item} is left."
  zh: "{item} 已无库存，但 {column} 仍为 {value}。"
value-sign:
  en: "{column} is {value}, but the quantity, {quantity}, has the opposite sign."
  zh: "{column} 为 {value}，与数量 {quantity} 的正负相反。"
untracked:
  en: "{column} is blank, though {item} is tracked by it."
  zh: "{column} 为空，但 {item} 须按此追踪。"
serial-twice:
  en: "{net} pieces of {item} have the serial number {value}, but only one can."
  zh: "有 {net} 件 {item} 的序列号同为 {value}，但只能有一件。"

price-not-positive:
  en: "{column} of {item} is {value}, though nothing marks it as free or a rebate."
  zh: "{item} 的 {column} 为 {value}，但并未标记为赠品或返利。"
discount-above-all:
  en: "{column} is {value}, which takes off more than the whole price."
  zh: "{column} 为 {value}，折扣超过了全价。"
discount-above-gross:
  en: "{column} is {value}, which is more than the line's {quantity} at {price} come to."
  zh: "{column} 为 {value}，超过了本行数量 {quantity}、单价 {price} 的总额。"
discount-negative:
  en: "{column} is {value}, which raises the price instead of lowering it."
  zh: "{column} 为 {value}，不是减价而是加价。"
amount-differs:
  en: "{column} is {value}, but {quantity} at {price} comes to {right}."
  zh: "{column} 为 {value}，但按数量 {quantity}、单价 {price} 计算应为 {right}。"
amount-differs-net:
  en: "{column} is {value}, but {quantity} at {price}, less any discount, comes to {right}."
  zh: "{column} 为 {value}，但数量 {quantity}、单价 {price} 扣除折扣后应为 {right}。"
prices-overlap:
  en: "The price {price} of {item} still holds on {start}, when the price {other} starts."
  zh: "{item} 的价格 {price} 在 {start} 仍然有效，而价格 {other} 当天已生效。"
two-prices:
  en: "{column} of {item} is {value}, but {other} holds at the same time and on the same terms."
  zh: "{item} 的 {column} 为 {value}，但同一时间、同样条件下还有价格 {other}。"
price-against-amount:
  en: "{column} of {item} is {value}, but {count} of its lines have about {median}, and {amount_column}, {amount}, makes it {meant}."
  zh: "{item} 的 {column} 为 {value}，而该物料的 {count} 行约为 {median}，按 {amount_column} {amount} 推算应为 {meant}。"
odd-price:
  en: "{column} of {item} is {value}, but {count} of its lines have about {median}."
  zh: "{item} 的 {column} 为 {value}，而该物料的 {count} 行约为 {median}。"
