# What a table can be, and the fields that the rules read. A field is [kind, meaning], and then the
# role that it refers to, if any. Kinds: code, text, number, date, flag. `needs` must be mapped.
item:
  about: The item master. One row for each item, or for each item and site.
  needs: [item]
  fields:
    item: [code, The code or id by which other tables name the item]
    site: [code, The plant or company that this row plans for]
    name: [text, The item's name]
    specification: [text, "Its size, grade or model (规格型号)"]
    revision: [code, "Its revision, colour or other variant mark"]
    manufacturer: [text, Who makes a bought item]
    part_number: [code, The manufacturer's part number]
    family: [code, Its product group]
    unit: [code, The stock unit, unit]
    made: [flag, "Made here, rather than bought"]
    phantom: [flag, "Has a BOM, but is never ordered or stocked; also a kit"]
    subcontracted: [flag, Made by a supplier from our BOM]
    configured: [flag, "Gets its BOM with each order, or is only a template"]
    unplanned: [flag, "A service, a consumable or a customer's part: neither ordered nor planned"]
    active: [flag, "In use: not disabled or marked for deletion"]
    template: [code, The item whose BOM and routing this variant inherits]
    successor: [code, The item that replaces this one, item]
    supplier: [code, The usual supplier or supplying site]
    serialised: [flag, Each piece has a serial number]
    lot_tracked: [flag, Stock is kept by lot]
    catch_weight: [flag, "Each piece is weighed, so its conversion varies"]
    negative_allowed: [flag, Its stock may go below zero]
    lead_time: [number, Days to make or buy it (提前期)]
    cumulative_lead_time: [number, Days along its longest path of materials (累计提前期)]
    low_level_code: [number, The deepest level at which it occurs (低层码)]
    min_lot: [number, The smallest order]
    max_lot: [number, The largest order; zero means no limit]
    lot_multiple: [number, Orders are a multiple of this]
    fixed_lot: [number, The quantity of a fixed lot]
    orders_fixed_lots: [flag, Its policy is to order fixed lots]
    reorder_point: [number, The stock at which it is ordered again]
    max_stock: [number, The most to hold; zero means no limit]
bom:
  about: >-
    BOM lines. Header fields are reached through a join. With `level` and no `parent`, the table is
    an indented export, whose row order gives the parent.
  needs: [component]
  fields:
    parent: [code, The item that is made; blank on a top item's own row, item]
    component: [code, The item that goes into it, item]
    bom: [code, "What tells this BOM from the parent's other versions and alternatives"]
    header_parent: [code, "The item that the header names, where lines repeat it as `parent`"]
    site: [code, The plant or company where the BOM holds]
    position: [code, The line's number within its BOM]
    quantity: [number, "How much goes in, or the numerator (用量)"]
    denominator: [number, The line's own denominator]
    base_quantity: [number, How many of the parent the quantities make]
    unit: [code, The unit of the quantity, unit]
    conversion_factor: [number, Stock units in one of the line's units]
    stock_quantity: [number, The quantity in stock units]
    scrap: [number, The line's scrap rate]
    yield: [number, "The line's yield, on the same scale as scrap"]
    level: [code, "The line's level (所在层次): 2, ..2 or 1.1.2"]
    row: [code, "In an exploded BOM, the id of this row"]
    parent_row: [code, "In an exploded BOM, the id of the parent's row"]
    low_level_code: [number, The component's low-level code (低层码)]
    lead_time: [number, The component's own lead time]
    cumulative_lead_time: [number, The component's cumulative lead time]
    lead_time_offset: [number, Days after the parent's start at which the component is needed]
    made: [flag, The component is made here]
    phantom: [flag, The component is a phantom]
    kit: [flag, "The parent is a phantom or kit, by this BOM's type"]
    valid_from: [date, The line's first day]
    valid_to: [date, The line's last day]
    bom_valid_from: [date, The first day of the whole BOM]
    bom_valid_to: [date, The last day of the whole BOM]
    active: [flag, "Released, and neither cancelled nor deleted"]
    default: [flag, This BOM is the one that planning picks]
    priority: [number, The BOM's rank among the parent's alternatives]
    lot_from: [number, The smallest lot for which the BOM holds]
    lot_to: [number, The largest lot for which the BOM holds]
    child_bom: [code, The BOM by which the component is made]
    do_not_explode: [flag, The component's own BOM is not followed]
    recursive: [flag, "A loop is allowed here, for rework or blending"]
    by_product: [flag, "The line comes out, rather than goes in"]
    reference_only: [flag, "A text, reference or consumable line, whose quantity may be zero"]
    substitute_group: [code, Lines of one group stand in for each other]
    share: [number, "A substitute's share of use, or a by-product's share of cost"]
    operation: [code, The routing step that uses the line]
unit:
  about: Units of measure.
  needs: [unit]
  fields:
    unit: [code, The unit's code or id]
    category: [code, Units of one category convert to each other]
    factor: [number, Its size within the category]
unit_conversion:
  about: One `from_unit` is `factor` ÷ `denominator` of `to_unit`.
  needs: [from_unit, factor]
  fields:
    from_unit: [code, The unit converted, unit]
    to_unit: [code, "The unit that it is converted to; if not mapped, the item's stock unit", unit]
    factor: [number, "The factor, or its numerator"]
    denominator: [number, The factor's denominator]
    item: [code, The one item for which it holds; blank for all, item]
    valid_from: [date, Its first day]
    valid_to: [date, Its last day]
work_centre:
  about: Work centres, machines and lines.
  needs: [work_centre]
  fields:
    work_centre: [code, Its code or id]
    active: [flag, In use]
    efficiency: [number, "Its efficiency, on any scale"]
operation:
  about: The steps of routings or, with `work_order`, of orders.
  needs: [sequence]
  fields:
    routing: [code, "The routing's id; if not mapped, the BOM or item stands for it"]
    item: [code, The item that it makes, item]
    bom: [code, The BOM to which the step belongs]
    work_order: [code, The order to which the step belongs, work_order]
    site: [code, The plant]
    sequence: [code, The step's number]
    operation: [code, "What BOM lines call the step, if not its number"]
    next_sequence: [code, The number of the step that follows]
    work_centre: [code, Where it is done, work_centre]
    setup_time: [number, Time for each lot]
    run_time: [number, Time for each batch or piece]
    wait_time: [number, "Queue, wait or move time"]
    batch_size: [number, The pieces that the run time is for]
    parallel: [flag, "A parallel, alternative or rework step"]
    external: [flag, Outside processing or a milestone; it needs no time]
    active: [flag, "Released, and not deleted"]
    valid_from: [date, Its first day]
    valid_to: [date, Its last day]
    planned_start: [date, When it should start]
    planned_end: [date, When it should end]
    actual_start: [date, When it started]
    actual_end: [date, When it ended]
work_order:
  about: Production orders.
  needs: [order]
  fields:
    order: [code, The order's number or id]
    item: [code, The item to make, item]
    bom: [code, The BOM that it is made by]
    site: [code, The plant]
    quantity: [number, The quantity ordered]
    completed: [number, The net quantity completed]
    scrapped: [number, The quantity scrapped]
    open_supply: [number, What planning still expects from it]
    closed: [flag, Finished or closed]
    released: [flag, Released to the shop floor]
    cancelled: [flag, "Cancelled, or deleted"]
    held: [flag, On hold]
    rework: [flag, A rework or disassembly order]
    due: [date, "When it is due; if not mapped, its planned end"]
    planned_start: [date, When it should start]
    planned_end: [date, When it should end]
    actual_start: [date, When it started]
    actual_end: [date, When it ended]
requirement:
  about: The materials of each work order.
  needs: [work_order, component]
  fields:
    work_order: [code, The order, work_order]
    component: [code, The material, item]
    quantity: [number, "The quantity required, with scrap"]
    reserved: [number, The quantity still reserved]
    substitute: [flag, "Added or swapped by hand, not taken from the BOM"]
stock:
  about: Stock balances.
  needs: [item, quantity]
  fields:
    item: [code, The item, item]
    site: [code, The plant or company]
    location: [code, The warehouse or bin]
    lot: [code, The lot]
    serial: [code, The serial number]
    quantity: [number, The quantity on hand]
    opening: [number, The balance before the first movement]
    reserved: [number, The quantity reserved]
    value: [number, What it is worth]
    virtual: [flag, "A customer, supplier, transit or production location"]
movement:
  about: The stock ledger, since the opening balance.
  needs: [item, quantity]
  fields:
    item: [code, The item, item]
    site: [code, The plant or company]
    location: [code, The warehouse or bin]
    lot: [code, The lot]
    quantity: [number, "The quantity in stock units; negative, or `outgoing`, for an issue"]
    outgoing: [flag, The quantity leaves stock]
    posted: [flag, "Posted, and not cancelled"]
reservation:
  about: Reservations of stock.
  needs: [item, quantity]
  fields:
    item: [code, The item, item]
    site: [code, The plant or company]
    location: [code, The warehouse or bin]
    lot: [code, The lot]
    quantity: [number, The quantity still reserved]
    closed: [flag, Used up or cancelled]
supplier:
  about: Suppliers.
  needs: [supplier]
  fields:
    supplier: [code, Its code or id]
    active: [flag, Not blocked or disabled]
customer:
  about: Customers.
  needs: [customer]
  fields:
    customer: [code, Its code or id]
    active: [flag, Not blocked or disabled]
source:
  about: Who supplies which item.
  needs: [item]
  fields:
    item: [code, The item, item]
    supplier: [code, The supplier, supplier]
    lead_time: [number, The supplier's lead time in days]
    min_lot: [number, The smallest order]
    max_lot: [number, The largest order; zero means no limit]
    lot_multiple: [number, Orders are a multiple of this]
    active: [flag, In use]
    valid_from: [date, Its first day]
    valid_to: [date, Its last day]
purchase:
  about: Purchase order lines.
  needs: [item]
  fields:
    supplier: [code, The supplier, supplier]
    <<: &order_line
      order: [code, The order's number]
      item: [code, The item, item]
      quantity: [number, The quantity ordered]
      delivered: [number, The quantity delivered so far]
      unit: [code, The unit of the quantity, unit]
      conversion_factor: [number, Stock units in one of the line's units]
      stock_quantity: [number, The quantity in stock units]
      price: [number, The price before discount]
      price_unit: [number, The number of units that the price is for]
      discount: [number, The discount rate]
      discount_amount: [number, The discount on the whole line]
      amount: [number, The line's net amount]
      tax: [number, "The line's tax, where the price or the amount includes it"]
      currency: [code, The currency]
      ordered_on: [date, The day of the order]
      due: [date, When it is due]
      delivered_on: [date, When it was delivered]
      closed: [flag, Complete or closed]
      cancelled: [flag, "Cancelled, deleted or only a draft"]
      held: [flag, "On hold, or a blanket order"]
      free: [flag, "Free goods, a sample, a rebate, part of a kit or a transfer price"]
sale:
  about: Sales order lines.
  needs: [item]
  fields:
    customer: [code, The customer, customer]
    <<: *order_line
price:
  about: Price lists.
  needs: [item, price]
  fields:
    item: [code, The item, item]
    price: [number, The price]
    price_unit: [number, The number of units that the price is for]
    list: [code, The price list]
    partner: [code, The supplier or customer that it is for]
    currency: [code, The currency]
    unit: [code, The unit priced, unit]
    min_quantity: [number, The quantity from which it holds]
    priority: [number, Its rank among prices that overlap]
    free: [flag, Meant to be zero or negative]
    active: [flag, In use]
    valid_from: [date, Its first day]
    valid_to: [date, Its last day]
