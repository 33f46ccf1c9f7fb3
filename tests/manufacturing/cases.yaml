# For each rule, its faults and the look-alikes that it must leave alone. See tests/plants.py.
# Today is 2026-06-30.
extract-incomplete:
  - {tables: {item: {rows: 2}}, whole: [item], item: "item\nA"}
  - {tables: {item: {optional: true}}, item: item}
value-required-missing:
  - item: |
      item
      !
      NA
      0
    bom: |
      parent, component, quantity, reference_only
      , NA,           # a top row
      ! NA, , 1
      ! NA, 0,
      NA, , 1, 1      # a text line
      NA, 0, 0
value-unparseable:
  - bom: |
      parent, component, quantity, valid_to
      ! A, B, two,
      ! A, C, 1, soon
      A, D, 1, 9999-12-31
      A, E, 1, 0000-00-00
value-out-of-range:
  - tables: {item: {columns: {lead_time: {min: 1, unset: -1}}}}
    item: |
      item, lead_time
      ! A, 0
      B, -1
key-duplicate:
  - item: |
      item, site, revision
      ! A, 1, a
      ! A, 1, a
      A, 2, a
      A, 1, b
check-failed:
  - tables: {item: {checks: lead_time < 9}}
    item: "item, lead_time\n! A, 9\nB,"
reference-missing:
  - item: "item\nA\nB"
    bom: |
      parent, component, valid_to
      , A
      A, B
      ! A, X
      ! Y, B
      A,
      ? A, Z, 2020-01-01
    sale: "item\nA\n! X"
reference-inactive:
  - item: |
      item, active, successor
      A, 1
      B, 0
      C, 0, N
      D, 0, N
      N, 1
      OLD, 0
    stock: "item, quantity\nD, 5"
    bom: |
      parent, component, valid_to
      ? A, B
      ? A, C => N
      A, D               # running out
      A, B, 2020-01-01   # history
      OLD, B
    supplier: "supplier, active\nS, 0"
    purchase: "item, supplier, closed\n? A, S, 0\nA, S, 1"
    work_centre: "work_centre, active\nW, 0"
    operation: "item, sequence, work_centre\n? A, 10, W\nOLD, 10, W"
code-malformed:
  - item: |
      item
      A-1
      007
      1/2" 管 x
      ? B␣ => B
      ? 1.23E+11
      ? 3-Mar
      ab
      AB
    bom: |
      parent, component
      ? 007, A-1␣ ==> A-1
      ? 007, a-1 => A-1
      ? 007, Ａ-1 => A-1
      ? A-1, 7 => 007
      007, 1/2" 管 x
      007, Ab        # either of two
  - item: "item\nA␣␣\nB␣␣\nC␣␣\nDDD"   # CHAR(3)
    bom: "parent, component\nA, B␣\nA, C"
date-order-reversed:
  - work_order: |
      order, planned_start, planned_end, actual_start, actual_end
      ! 1, 2026-02-02, 2026-02-01
      ! 2, , , 2026-02-02, 2026-02-01
      3, 2026-02-02 10:00, 2026-02-02
      4, 2026-02-02,
      5, 2026-02-02, 2026-02-03, 2026-01-01, 2026-01-02
    bom: |
      parent, component, valid_from, valid_to
      ! A, B, 2026-02-02, 2026-02-01
      A, C, 2026-02-02, 1900-01-01
divisor-not-positive:
  - bom: |
      parent, component, quantity, base_quantity, denominator, active
      ! A, B, 1, 0, 1, 1
      ! C, B, 1, 1, -1, 1
      D, B, 1, , 1, 1
      E, B, 1, 0, 1, 0
      , A, 1, 0, 0, 1
    operation: "item, sequence, run_time, batch_size\n! A, 10, 5, 0\nA, 20, 0, 0"
  - tables: {bom: {columns: {base_quantity: {unset: 0}}}}
    bom: "parent, component, base_quantity\nA, B, 0"
uom-conversion-missing:
  - item: "item, unit\nA, pc\nB, kg\nC, pc\nD, pc"
    unit_conversion: |
      from_unit, to_unit, factor, item
      kg, g, 1000
      t, kg, 1000
      kg, pc, 20, C
    bom: |
      parent, component, unit, conversion_factor
      ! A, B, m
      A, B, KG
      A, B, t
      A, C, g         # through the item's own conversion
      ! A, D, g
      A, D, box, 12
  - item: "item, unit\nA, pc\nB, kg"
    unit: "unit, category\npc, count\nkg, weight\ng, weight"
    bom: "parent, component, unit\nA, B, g\n! A, B, pc"
value-outlier:
  - item: "item, family\nX\nP1,a\nP2,a\nP3,a\nP4,a\nP5,a\nP6,a\nP7,a\nP8,a\nP9,a\nQ,b\nR,a\nS,a\nT,a"
    bom: |
      parent, component, quantity, base_quantity, unit
      P1, X, 2, 1, kg
      P2, X, 2, 1, kg
      P3, X, 2, 1, kg
      P4, X, 2, 1, kg
      P5, X, 2, 1, kg
      P6, X, 2, 1, kg
      P7, X, 2, 1, kg
      ? P8, X, 2000, 1, kg => 2
      ? P9, X, 9, 1, kg
      Q, X, 50, 1, kg      # another family
      R, X, 200, 100, kg
      S, X, 2000, 1, g
      T, X, 5, 1, kg       # not threefold
  - operation: |
      item, sequence, work_centre, run_time, batch_size
      A, 1, W, 5, 1
      B, 1, W, 6, 1
      C, 1, W, 5, 1
      D, 1, W, 4, 1
      E, 1, W, 5, 1
      F, 1, W, 6, 1
      G, 1, W, 500, 100
      ? H, 1, W, 300, 1
item-probable-duplicate:
  - item: |
      item, name, specification, unit, revision, manufacturer, part_number, successor
      ? A, Bolt, M6×20, pc
      ? B, bolt, M6 x 20, pc
      C, Bolt, M8×20, pc
      D, Bolt, M6×20, pc, b
      E, Bolt, , pc
      F, Bolt, , pc
      ? G, Seal, 1, pc, , SKF, 62-01
      ? H, Ring, 2, pc, , skf, 62-01
      I, Nut, M6, pc, , , , J
      J, Nut, M6, pc
      K, Pin, 3, pc
      L, Pin, 3, pc
    bom: "parent, component, substitute_group\nA, K, 1\nA, L, 1"
item-make-without-bom:
  - item: |
      item, made, active, template, configured, phantom
      A, 1
      ! B, 1
      ? C, 自制
      D, 0
      E, 1, 0
      F, 1, , A
      G, 1, , , 1
      ? H, 1
      ? P, 0, , , , 1
    bom: "parent, component, valid_to\nA, B\nA, D\nH, D, 2020-01-01"
item-buy-without-source:
  - item: |
      item, made, supplier, unplanned, template
      A, 1
      ? B, 0 => NEW
      C, 0, S
      D, 0
      E, 0, , 1
      F, 0
      G, 0, , , D
    source: "item, valid_to\nD\nB, 2020-01-01"
    bom: "parent, component\nA, B\nA, C\nA, D\nA, E\nA, G"
    purchase: "item, supplier, ordered_on\nB, OLD, 2025-01-01\nB, NEW, 2026-01-01"
item-planning-limits-conflict:
  - item: |
      item, min_lot, max_lot, lot_multiple, reorder_point, max_stock, orders_fixed_lots, fixed_lot
      ! A, 10, 5
      ! B, 11, 19, 10
      C, 11, 20, 10
      D, 10, 0, , 9, 0
      ! E, , , , 9, 8
      ! F, , , , , , 1
      G, 10, 5, , , , 1, 7
      H, 0.3, 0.3, 0.1
uom-conversion-inconsistent:
  - item: "item, catch_weight\nA\nB\nFISH, 1"
    unit_conversion: |
      from_unit, to_unit, factor, item, valid_from, valid_to
      ! kg, kg, 10 => 1
      kg, g, 1000
      t, g, 1000000
      ! t, kg, 100 => 1000
      dozen, pc, 12
      pc, dozen, 0.083
      box, pc, 10, A, , 2026-12-31
      box, pc, 12, A, 2027-01-01
      box, pc, 24, B
    purchase: |
      item, quantity, conversion_factor, stock_quantity
      ! A, 2, 10, 2 => 20
      A, 1, 0.3333, 0.33
      FISH, 2, 10, 18
bom-cycle:
  - bom: |
      parent, component, valid_from, valid_to, recursive, by_product, site, active
      ! A, B
      ! B, C
      ! C, A
      C, D                    # below the loop
      ! S, S
      E, F, , 2026-12-31
      F, E, 2027-01-01        # disjoint dates
      ! G, H, , 2027-01-01
      ! H, G, 2027-01-01
      I, J
      J, I, , 2026-06-29      # expired
      K, K, , , 1
      L, M
      M, L, , , , 1
      N, O, , , , , 1
      O, N, , , , , 2
      P, Q
      Q, P, , , , , , 0
      T, U
      T, V
      U, V                    # shared
  - bom: |
      parent, component, bom, default
      A, X, A1, 1
      A, B, A2, 0      # an alternative that nothing picks
      B, A, B1, 1
bom-quantity-invalid:
  - item: "item, serialised, unplanned\nA\nB\nS, 1\nGLUE, , 1"
    bom: |
      parent, component, quantity, by_product, reference_only, valid_to
      ! A, B, -1
      ? A, B, 0
      ? A, S, 1.5
      A, B, 1.5
      A, B, -1, 1
      A, B, 0, , 1
      A, GLUE, 0
      A, B, -1, , , 2020-01-01
      , A, 0
  - {conventions: {negative_by_products: true}, bom: "parent, component, quantity\nA, B, -1"}
bom-line-duplicate:
  - bom: |
      parent, component, position, quantity, operation, valid_from, cut, bom
      ? A, B, 10, 1
      ? A, B, 20, 1
      A, B, 30, 2
      A, B, 40, 1, 20
      A, B, 50, 1, , 2027-01-01
      A, B, 60, 1, , , 500mm
      A, B, 10, 1, , , , other
      A, P, 70, 1
      P, B, 10, 1        # again, through a phantom
  - bom: |
      parent, component, level
      , A, 0
      A, B, 1
      A, C, 1
      B, S, 2
      C, S, 2
      S, X, 3
      S, X, 3      # S is exploded twice
      ? A, Y, 1
      ? A, Y, 1
    bom2: "parent, component\nA, B"
bom-effectivity-overlap:
  - conventions: {end_date: inclusive}
    bom: |
      parent, component, position, valid_from, valid_to, substitute_group, lot_from
      ! A, B, 10, 2020-01-01, 2026-09-01 => 2026-08-31
      A, C, 10, 2026-09-01
      A, D, 20, 2020-01-01, 2026-08-31
      A, D, 20, 2026-09-01
      A, E, 30, 2020-01-01, , g
      A, F, 30, 2021-01-01, , g
      A, G, 40, 2020-01-01, , , 1
      A, G, 40, 2021-01-01, , , 100
      A, H, 50, 2020-01-01, 2022-01-01
      A, H, 50, 2021-01-01
  - bom: |
      parent, component, valid_from, valid_to, cut
      A, B, 2020-01-01, 2026-09-01
      A, B, 2026-09-01        # so ends are exclusive
      ! A, C, 2020-01-01 => 2026-01-01
      A, C, 2026-01-01
      A, D, 2020-01-01, , 500mm
      A, D, 2026-01-01, , 700mm
bom-effectivity-gap:
  - item: "item, made, successor\nA, 1\nB\nC\nD\nE\nF\nG\nS, 1\nT, 1\nU, 1, A"
    bom: |
      parent, component, valid_from, valid_to
      A, B, 2020-01-01, 2026-07-31
      ? A, B, 2026-09-01 => 2026-08-01
      A, C, 2020-01-01, 2026-07-31      # removed
      A, D, 2020-01-01, 2026-07-15
      A, E, 2026-07-16, 2026-08-31      # stands in
      A, D, 2026-09-01
      A, F, 2025-06-01, 2025-08-31
      A, F, 2026-06-01, 2026-08-31
      A, F, 2027-06-01, 2027-08-31      # seasonal
      A, G, 2020-01-01, 2021-01-01
      A, G, 2022-01-01                  # long past
      A, S
      ? S, B, , 2026-10-01
      A, T, , 2026-10-01
      T, B, , 2026-10-01                # phased out with its use
      U, B, , 2026-10-01
bom-parent-mismatch:
  - bom: |
      bom, header_parent, parent, component
      1, A, , A          # a top row
      1, A, A, B
      ! 1, A, D, C => A
      ! 1, A, , C => A
      ! 2, B, D, X => B  # D has a BOM already
      ! 3, A, C, X => C  # both lines are against the header
      ! 3, A, C, Y => C
      4, E, E, F         # exploded
      4, E, F, X
    bom2: |
      bom, header_parent, parent, component
      5, D, D, X
    repeat: {bom2: 30}
  - bom: |
      bom, parent, component
      A, P, X
      A, P, Y
      A, Q, X            # a version that parents share
bom-default-ambiguous:
  - bom: |
      parent, component, bom, default, priority, site, lot_from, lot_to, active
      ! A, X, 1, 1
      ! A, X, 2, 1
      A, X, 3, 0
      ! B, X, 1, 0
      C, X, 1, 1, 1
      C, X, 2, 1, 2
      D, X, 1, 1, , north
      D, X, 2, 1, , south
      E, X, 1, 1, , , 0, 99
      E, X, 2, 1, , , 100
      F, X, 1, 1
      F, X, 2, 1, , , , , 0
  - conventions: {newest_bom_wins: true}
    bom: "parent, component, bom, bom_valid_from\nA, X, 1, 2020-01-01\nA, X, 2, 2021-01-01"
bom-child-link-wrong:
  - item: "item, template\nA\nB\nC\nV, B\nX"
    bom: |
      parent, component, bom, child_bom, default, active, do_not_explode
      B, X, B1, , 1
      B, X, B2, , 0
      B, X, B0, , 0, 0
      C, X, C1, , 1
      ! A, B, A1, C1 => B1
      ! A, B, A1, B0 => B1
      ? A, B, A1 => B1
      A, B, A1, B2
      A, B, A1, , , , 1
      A, V, A1, B1
bom-scrap-out-of-range:
  - bom: |
      parent, component, scrap, yield
      ! A, B, -1
      ? A, C, 150 => 1.5
      ? A, D, 60
      A, E, 50, 105
      ! A, F, 2, 0
  - conventions: {scrap_formula: divide}
    bom: "parent, component, scrap\nA, B, 0.02\nA, C, 0.03\n! A, D, 5 => 0.05"
bom-share-total-wrong:
  - rules: {bom-share-total-wrong: {percent: 10}}
    bom: |
      parent, component, substitute_group, share, by_product, active
      ? A, B, 1, 60
      ? A, C, 1, 30
      A, D, 2, 33.3
      A, E, 2, 66.6
      A, F, 2, 50, , 0
      A, G, 3, 60
      A, H, 3, 50      # overplanned
      A, I, 4
      A, J, 4          # by priority
      ? K, L, , 70, 1
      ? K, M, , 70, 1
      A, L, , 20, 1
bom-level-exceeds-low-level-code:
  - conventions: {top_level: 0}
    bom: |
      parent, component, level, low_level_code
      , A, 0, 0
      A, B, 1, 1
      A, C, 1, 2             # also lies deeper
      ! B, C, 2, 1 ==> 2
      ! B, D, 3, 2 => 2
      B, E, 2, 2
      B, F, 2, 2
  - item: "item, low_level_code\nA, 0\nB, 1\nD, 1\n! C, 1 => 2"
    bom: "parent, component, level\n, A, 1\nA, B, 2\nA, D, 2\nB, C, 3"
  - bom: |
      component, level, low_level_code
      A, 0, 0
      B, 1, 1
      C, 1, 2
      C, 2, 2
      ! D, 2, 1      # a sorted list, which gives no parents
item-low-level-code-stale:
  - conventions: {top_level: 0}
    item: |
      item, low_level_code
      A, 0
      B, 1
      ! C, 1 ==> 2
      ? D, 5 => 1
      E, 999
      F, 2
      G,
      H, 1
    bom: |
      parent, component, bom, valid_to
      A, B, 1
      A, C, 1
      B, C, 1
      A, D, 1
      A, E, 1
      A, F, 1
      B, F, 2        # an alternative
      A, G, 1
      A, H, 1
      B, H, 1, 2020-01-01
  - item: "item, site, low_level_code\nA, n, 0\nB, n, 1\nC, n, 2\nA, s, 0\nC, s, 1"
    bom: "parent, component, site\nA, B, n\nB, C, n\nA, C, s"
bom-level-inconsistent:
  - conventions: {top_level: 0}
    bom: |
      parent, component, level, valid_to
      , A, 0
      ! , Z, 1 => 0
      A, B, 1
      A, C, 1
      B, C, 2
      C, D, 2
      C, E, 3          # C lies at 1 and at 2
      ! C, F, 5 => 3
      ! B, G, 1 ==> 2
      B, H, 1, 2020-01-01
  - bom: |
      level, component
      0, A
      .1, B
      ..2, C
      .1, C
      ! ...3, D
      ....4, E
  - conventions: {top_level: 0}
    bom: |
      row, parent_row, level, component
      1, , 0, A
      ! 2, 1, 2, B => 1
      3, 2, 2, C
      4, 1, 1, C
item-cumulative-lead-time-stale:
  - conventions: {purchase_lead_time: counted, phantom_lead_time: ignored}
    item: |
      item, lead_time, cumulative_lead_time, made, phantom
      ? A, 1, 14, 1 => 9
      B, 3, 8, 1
      C, 5, 5, 0
      P, 2, 5, 1, 1
      D, 0.5, 6, 1      # rounded up
      E, 2, 2, 0        # bought, though it has a BOM
      F, 1, 3, 1
    bom: |
      parent, component, lead_time_offset
      A, B
      A, P
      B, C
      P, C
      D, C
      E, C
      F, C, 3
  - bom: |
      parent, component, lead_time, cumulative_lead_time
      ? , A, 1, 6 => 4
      A, B, 2, 2
      A, C, 3, 3
item-lead-time-missing:
  - item: |
      item, lead_time, made, phantom, family
      ? A, , 0, , f => 8
      ? B, 0, 0, , g
      ! C, -1, 0
      D, 0, 1, 1
      E, 0, 0
      F, 0, 1
      G, 8, 0, , f
    source: "item, lead_time\nE, 5"
    operation: "item, sequence, run_time\nF, 10, 5"
  - item: "item, lead_time\nA, 0\nB, 0\nC, 0\nD, 0\nE, 0\nF, 4\n? G,"
item-lead-time-unrealistic:
  - item: "item, lead_time\n? A, 10 => 30\nB, 10\nC, 10\nD, 2"
    repeat: {purchase: 5}
    purchase: |
      item, ordered_on, due, delivered_on, held
      A, 2026-01-01, 2026-01-11, 2026-01-31
      B, 2026-01-01, 2026-01-11, 2026-01-31, 1
      C, 2026-01-01, 2026-01-31, 2026-01-31      # ordered early
      D, 2026-01-01, 2026-01-03, 2026-01-06
routing-missing:
  - item: |
      item, made, phantom, subcontracted, site
      A, 1, , , north
      ? B, 1, , , north
      C, 1, 1, , north
      D, 1, , 1, north
      E, 1, , , south
      F, 0, , , north
      K, 1, , , north
    bom: "parent, component, kit\nK, F, 1"
    operation: "item, sequence, site, active\nA, 10, north\nB, 10, north, 0"
routing-sequence-invalid:
  - operation: |
      routing, sequence, next_sequence, parallel
      ! R1, 10
      ! R1, 010
      R1, 10, , 1
      R1, 70
      ! R1,
      R2,
      R2,
      ! R3, 10, 20
      ! R3, 20, 10
      ! R3, 30, 99
      R4, 10, 20
      R4, 20, 10, 1      # rework
  - {conventions: {parallel_sequences: true}, operation: "routing, sequence\nR, 10\nR, 10"}
routing-time-invalid:
  - operation: |
      item, sequence, setup_time, run_time, wait_time, external
      ! A, 10, -1, 5
      ? A, 20, 0, 0
      A, 30, 0, 0, 60
      A, 40, 0, 0, 0, 1
      A, 50, 5, 0
bom-operation-missing:
  - item: "item, phantom\nA\nP, 1\nX"
    operation: "item, sequence, active\nA, 10\nA, 20, 0\nP, 10"
    bom: |
      parent, component, operation
      A, X, 0010
      ! A, X, 20
      ! A, X, 30
      A, X,
      A, X, 0
      P, X, 30
work-order-bom-mismatch:
  - conventions: {scrap_unit: percent}
    bom: |
      parent, component, bom, quantity, scrap, valid_from
      A, X, A1, 2, 10
      A, Y, A1, 0.25
      A, Z, A1, 1, , 2026-06-20
      B, X, B1, 1
    work_order: |
      order, item, bom, quantity, closed, rework, planned_start
      ? 1, A, B1, 10, 0
      2, A, B1, 10, 1
      3, A, B1, 10, 0, 1
      4, A, A1, 10, 0, , 2026-06-01
      5, A, A1, 10, 0
      6, A, A1, 10, 0
    requirement: |
      work_order, component, quantity, substitute
      ? 4, X, 30 => 22
      4, Y, 3           # rounded up
      4, Z, 5           # the BOM changed later
      5, X, 11
      5, X, 11
      6, X, 10
      6, W, 12, 1
work-order-quantity-inconsistent:
  - work_order: |
      order, quantity, completed, cancelled, rework
      ! 1, 0
      ! 2, 5, -1
      ? 3, 10, 12
      4, 10, 11
      5, 0, 0, 1
      6, -5, -5, , 1
work-order-status-conflict:
  - work_order: |
      order, quantity, completed, closed, released, open_supply, actual_end
      ? 1, 10, 5, 1, 1, 5 => 0
      ? 2, 10, 5, 0, 0
      ? 3, 10, 10, 1, 1, 0, 2026-07-01
      4, 10, 8, 1, 1, 0, 2026-06-30
      5, 10, 0, 0, 1, 10
    requirement: "work_order, component, reserved\n? 4, X, 2 => 0\n4, Y, 0\n5, X, 2"
order-overdue:
  - purchase: |
      item, quantity, delivered, due, held
      ? A, 5, 1, 2026-05-31
      A, 5, 1, 2026-06-01
      A, 5, 5, 2026-01-01
      A, 5, 1, 2026-01-01, 1
    work_order: "order, closed, planned_end\n? 1, 0, 2026-01-01\n2, 1, 2026-01-01"
    sale: "item, due\nA, 2020-01-01"
stock-negative:
  - item: "item, negative_allowed\nA\nB, 1"
    stock: |
      item, location, quantity, virtual
      ! A, 1, -5
      ? B, 1, -5
      A, 2, -5, 1
      A, 3, -0.00001
      A, 4, -5
      A, 4, 7
stock-ledger-mismatch:
  - stock: "item, location, quantity, opening\n! A, 1, 9, 1 => 4\nA, 2, 0.3\nB, 1, 0"
    movement: |
      item, location, quantity, outgoing, posted
      A, 1, 5, 0, 1
      A, 1, 2, 1, 1
      A, 2, 0.1, 0, 1
      A, 2, 0.2, 0, 1
      A, 2, 50, 0, 0
stock-reservation-mismatch:
  - stock: "item, quantity, reserved\n! A, 9, 4 => 3\n! B, 9, -1\nC, 1, 20"
    reservation: "item, quantity, closed\nA, 3\nA, 1, 1\nC, 20"
stock-value-inconsistent:
  - stock: |
      item, quantity, value
      ? A, 0, 50
      ? B, 5, -50
      C, 0, 0.01
      D, 5, 0
      E, -5, -50
stock-tracking-invalid:
  - item: "item, serialised, lot_tracked\nS, 1\nT, 1\nL, , 1\nN"
    stock: |
      item, serial, lot, quantity, virtual
      ! S, , , 1
      ! L, , , 5
      L, , , 0
      N, , , 5
      ! S, 1, , 1
      ! S, 1, , 1
      T, 1, , 1
      S, 2, , 1
      S, 2, , -1
      S, 2, , 1       # returned
      S, 2, , 1, 1
price-not-positive:
  - sale: |
      item, quantity, price, discount, free
      ? A, 1, 0
      ? A, 1, -5
      A, 1, 0, , 1
      A, 1, -5, , 1
      A, 1, 0, 100
    price: "item, price, valid_to\n? A, 0\nA, 0, 2020-01-01"
discount-out-of-range:
  - sale: |
      item, quantity, price, discount, discount_amount
      ! A, 1, 10, 120
      ? A, 1, 10, -5
      A, 1, 10, 100
      ! A, 2, 10, , 21
      A, 2, 10, , 20
      A, -2, 10, , -5
  - sale: "item, discount\nA, 0.1\nA, 0.2\n! A, 15 => 0.15"
line-amount-mismatch:
  - sale: |
      item, quantity, price, price_unit, discount, discount_amount, tax, amount
      ! A, 3, 10, , , , , 300 => 30
      A, 3, 10, , 0.9, , , 27      # nine tenths payable
      A, 1000, 0.33, , , , , 333.33
      A, 50, 10, 100, , , , 5
      A, 3, 10, , , 4, , 26
      A, 1, 113, , , , 13, 100
      A, -3, 10, , , , , -30
      A, 3, 10, , , , , -30
  - conventions: {amounts_computed: true}
    purchase: "item, quantity, price, amount\n! A, 3, 1.1, 4.4 ==> 3.3"
price-validity-overlap:
  - price: |
      item, price, valid_from, valid_to, min_quantity, currency, priority
      ? A, 10, 2025-01-01, 2026-12-31 => 2025-12-31
      A, 11, 2026-01-01
      A, 9, 2026-01-01, , 100
      A, 2, 2026-01-01, , , EUR
      A, 8, 2026-01-01, , , , 1
      A, 7, 2020-01-01, 2026-03-01
      B, 5, 2025-01-01
      B, 5, 2026-01-01
      ? C, 5
      ? C, 6
  - conventions: {newest_price_wins: true}
    price: "item, price, valid_from\nA, 10, 2025-01-01\nA, 11, 2026-01-01"
price-outlier:
  - purchase: |
      item, price, quantity, currency, ordered_on, free, conversion_factor
      A, 10, 10, USD, 2025-12-01, , 1
      A, 11, 10, USD, 2025-12-01, , 1
      A, 10, 10, USD, 2025-12-01, , 1
      A, 9, 10, USD, 2025-12-01, , 1
      ? A, 100, 10, USD, 2026-01-02, , 1 => 10
      A, 3, 1000, USD, 2026-01-02, , 1
      A, 1, 10, USD, 2026-01-02, 1, 1
      A, 70, 10, CNY, 2026-01-02, , 1
      A, 120, 1, USD, 2026-01-02, , 12
      A, 2, 10, USD, 2015-01-02, , 1
    sale: "item, price, currency, ordered_on\nA, 40, USD, 2026-01-02"
