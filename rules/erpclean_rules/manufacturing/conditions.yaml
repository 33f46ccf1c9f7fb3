# The rules that look at one row alone. As with users' `checks`, a row fails where `check` is false,
# and NULL passes; `when` picks the rows that are judged. Dates are days. Besides a role's fields
# and the rule's thresholds, a condition may name what `conditions.py` offers. Write keywords
# in capitals: any other word without a bracket is taken for a name.
date-order-reversed:
  - &reversed
    roles: bom unit_conversion operation order_step source price work_order
    field: valid_to
    needs: valid_from
    when: active AND NOT cancelled
    check: valid_from <= valid_to
    say: ends-before-start
    quotes: {start: valid_from}
  - {<<: *reversed, field: bom_valid_to, needs: bom_valid_from, check: bom_valid_from <= bom_valid_to, quotes: {start: bom_valid_from}}
  - {<<: *reversed, field: planned_end, needs: planned_start, check: planned_start <= planned_end, quotes: {start: planned_start}}
  - {<<: *reversed, field: actual_end, needs: actual_start, check: actual_start <= actual_end, quotes: {start: actual_start}}
divisor-not-positive:
  - {roles: bom, field: base_quantity, when: live AND NOT top, check: base_quantity > 0, say: divisor}
  - {roles: bom, field: denominator, when: live AND NOT top AND NOT reference_only, check: denominator > 0, say: divisor}
  - {roles: bom, field: conversion_factor, when: live AND NOT top AND NOT reference_only, check: conversion_factor > 0, say: divisor}
  - {roles: unit unit_conversion, field: factor, when: live, check: factor > 0, say: divisor}
  - {roles: unit_conversion, field: denominator, when: live, check: denominator > 0, say: divisor}
  - {roles: operation, field: batch_size, when: "live AND coalesce(run_time, 1) <> 0", check: batch_size > 0, say: divisor}
  - {roles: work_centre, field: efficiency, when: live, check: efficiency > 0, say: divisor}
  - {roles: purchase sale, field: conversion_factor, when: NOT cancelled AND quantity <> 0, check: conversion_factor > 0, say: divisor}
  - {roles: purchase sale price, field: price_unit, when: active AND NOT cancelled AND price <> 0, check: price_unit > 0, say: divisor}
item-planning-limits-conflict:
  - roles: item source
    field: min_lot
    needs: max_lot
    when: live AND NOT orders_fixed_lots AND max_lot > 0
    check: min_lot <= max_lot
    say: above-limit
    quotes: {limit: max_lot}
  - roles: item source
    field: lot_multiple
    needs: max_lot
    when: live AND NOT orders_fixed_lots AND lot_multiple > 0 AND max_lot > 0 AND coalesce(min_lot, 0) <= max_lot
    check: greatest(ceil(coalesce(min_lot, 0) / lot_multiple - 1e-9), 1) * lot_multiple <= max_lot + 1e-9
    say: no-multiple-fits
  - roles: item
    field: reorder_point
    needs: max_stock
    when: live AND max_stock > 0
    check: reorder_point <= max_stock
    say: above-limit
    quotes: {limit: max_stock}
  - {roles: item, field: fixed_lot, needs: orders_fixed_lots, when: live AND orders_fixed_lots, check: "coalesce(fixed_lot, 0) > 0", say: no-fixed-lot}
uom-conversion-inconsistent:
  - roles: unit_conversion
    field: factor
    needs: to_unit
    when: live AND from_unit = to_unit AND factor > 0 AND coalesce(denominator, 1) > 0
    check: factor = coalesce(denominator, 1)
    say: converts-to-itself
    propose: coalesce(denominator, 1)
  - roles: bom purchase sale
    field: stock_quantity
    needs: quantity conversion_factor
    when: (live OR is_order) AND NOT cancelled AND NOT item_catch_weight AND conversion_factor > 0
    check: abs(stock_quantity - quantity * conversion_factor) <= greatest(abs(stock_quantity) * percent / 100, 0.005)
    say: stock-quantity-differs
    propose: quantity * conversion_factor
bom-quantity-invalid:
  - {roles: bom, field: quantity, when: consuming, check: quantity >= 0, say: quantity-negative}
  - roles: bom
    field: quantity
    when: consuming AND NOT reference_only AND NOT item_unplanned AND substitute_group IS NULL
    check: quantity <> 0
    say: quantity-zero
    severity: warning
  - roles: bom
    field: quantity
    needs: item.serialised
    when: consuming AND item_serialised AND quantity > 0
    check: abs(coalesce(stock_quantity, quantity) - round(coalesce(stock_quantity, quantity))) < 1e-9
    say: quantity-fraction
    severity: warning
bom-scrap-out-of-range:
  - {roles: bom, field: scrap, when: consuming, check: scrap >= 0, say: negative}
  - {roles: bom, field: yield, when: consuming, check: yield > 0, say: no-yield}
  - roles: bom
    field: scrap
    when: consuming AND scrap_divides
    check: scrap < scrap_whole
    say: scrap-total
    propose: &slip CASE WHEN scrap / scrap_whole <= percent AND (scrap_whole = 1 OR scrap > 100) THEN scrap / 100 END
  - roles: bom
    field: scrap
    when: consuming AND NOT (scrap_divides AND scrap >= scrap_whole)
    check: scrap / scrap_whole * 100 <= percent
    say: scrap-high
    severity: warning
    propose: *slip
item-lead-time-missing:
  - {roles: item bom source, field: lead_time, when: live, check: lead_time >= 0, say: negative, severity: error}
routing-time-invalid:
  - {roles: operation order_step, field: setup_time, when: live, check: setup_time >= 0, say: negative}
  - {roles: operation order_step, field: run_time, when: live, check: run_time >= 0, say: negative}
  - {roles: operation order_step, field: wait_time, when: live, check: wait_time >= 0, say: negative}
  - roles: operation
    field: run_time
    when: live AND sequence IS NOT NULL AND NOT external AND coalesce(setup_time, 0) = 0 AND coalesce(wait_time, 0) = 0
    check: coalesce(run_time, 0) <> 0
    say: no-time
    severity: warning
work-order-quantity-inconsistent:
  - {roles: work_order, field: quantity, when: NOT cancelled AND NOT rework, check: quantity > 0, say: ordered-nothing}
  - {roles: work_order, field: completed, when: NOT cancelled AND NOT rework, check: completed >= 0, say: negative}
  - roles: work_order
    field: completed
    needs: quantity
    when: NOT cancelled AND NOT rework AND quantity > 0
    check: completed <= quantity * (1 + percent / 100) + 1e-9
    say: overproduced
    severity: warning
work-order-status-conflict:
  - {roles: work_order, field: open_supply, needs: closed, when: closed OR cancelled, check: open_supply <= 0, say: closed-with-supply, propose: "0"}
  - roles: work_order
    field: released
    needs: completed
    when: NOT released AND NOT closed AND NOT cancelled
    check: completed <= 0
    say: unreleased-with-output
  - {roles: work_order order_step, field: actual_start, when: NOT cancelled, check: actual_start <= today, say: in-the-future}
  - {roles: work_order order_step, field: actual_end, when: NOT cancelled, check: actual_end <= today, say: in-the-future}
order-overdue:
  - {roles: work_order purchase sale, field: due, needs: &told closed|completed|delivered|actual_end|delivered_on, when: live AND NOT held, check: today - due < days, say: overdue}
  - {roles: work_order, field: planned_end, needs: *told, when: live AND NOT held AND due IS NULL, check: today - planned_end < days, say: overdue}
stock-reservation-mismatch:
  - {roles: stock, field: reserved, when: NOT virtual, check: reserved > -0.0001, say: negative}
stock-value-inconsistent:
  - {roles: stock, field: value, when: NOT virtual AND quantity = 0, check: abs(value) < 0.1, say: value-without-stock}
  - {roles: stock, field: value, when: NOT virtual AND abs(value) >= 0.1 AND abs(quantity) > 0.0001, check: quantity * value > 0, say: value-sign}
stock-tracking-invalid:
  - roles: stock
    field: lot
    needs: item.lot_tracked
    when: NOT virtual AND item_lot_tracked AND quantity > 0.0001
    check: lot IS NOT NULL
    say: untracked
  - roles: stock
    field: serial
    needs: item.serialised
    when: NOT virtual AND item_serialised AND quantity > 0.0001
    check: serial IS NOT NULL
    say: untracked
price-not-positive:
  - &unpriced
    roles: purchase sale
    field: price
    when: NOT free AND NOT cancelled AND item IS NOT NULL AND coalesce(quantity, 1) <> 0 AND coalesce(discount_rate, 0) <> 1
    check: price > 0
    say: price-not-positive
  - {<<: *unpriced, roles: price, when: live AND NOT free}
discount-out-of-range:
  - roles: purchase sale
    field: discount
    when: NOT cancelled
    check: discount_rate <= 1
    say: discount-above-all
    propose: CASE WHEN discount_rate = discount AND discount <= 100 THEN discount / 100 END
  - {roles: purchase sale, field: discount, when: NOT cancelled, check: discount_rate >= 0, say: discount-negative, severity: warning}
  - roles: purchase sale
    field: discount_amount
    needs: quantity price
    when: NOT cancelled AND coalesce(price_unit, 1) > 0 AND price > 0
    check: abs(discount_amount) <= abs(quantity * price / coalesce(price_unit, 1)) + 0.01
    say: discount-above-gross
  - roles: purchase sale
    field: discount_amount
    when: NOT cancelled AND coalesce(quantity, 1) > 0
    check: discount_amount >= 0
    say: discount-negative
    severity: warning
