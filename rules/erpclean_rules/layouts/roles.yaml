# How roles and fields are known, in the meanings of `words.yaml`.
#
# A pattern lists the meanings of a header, in any order: `a|b` is either, and `a?` may be absent.
# Earlier patterns are the better ones. A code may always add "code" or "id", a date "date" or
# "time", and a flag "flag". A flag's pattern that starts with `not` means the opposite.
groups:
  thing: item|part|product
  made: made|work
  unit: unit|units

# The first entry that a table's name fits says what the table is about. Other words may stand by.
names:
  - [null, [other, category, substitute, thing group|type]]
  - [requirement, [workorder component|part|item|required|bom|usage]]
  - [operation, [routing, operation]]
  - [bom, [bom, parent component, component usage, thing usage, product component]]
  - [movement, [movement, stock wait]]
  - [reservation, [reserved]]
  - [price, [price]]
  - [work_order, [workorder, work order]]
  - [purchase, [purchase]]
  - [sale, [sale, customer order]]
  - [source, [supplier thing]]
  - [unit_conversion, [conversion]]
  - [stock, [stock, onhand]]
  - [work_centre, [workcentre]]
  - [supplier, [supplier]]
  - [customer, [customer]]
  - [order, [order]]
  - [item, [thing, component]]
  - [unit, [unit]]

row_id: [id, row|position|detail id, bom row|position|detail id]

# Columns whose values say what a row is. `flags` gives the kinds of value that make each flag true.
states:
  supply:
    headers:
      - makebuy type|code|flag? thing?
      - purchase|made|bought type|flag|code?
      - from type|code?
      - thing|component? type|category
    values:
      made: [make, m, e, made, manufacture, manufactured, manufacturing, mfg, produce, produced,
             production, inhouse, selfmade, finished, finishedgood, finishedgoods, finishedproduct,
             fg, fert, semifinished, semifinishedgood, sfg, sf, sa, halb, subassembly, assembly,
             自制, 自制件, 自产, 生产, 制造, 制造件, 加工件, 成品, 产成品, 半成品, 在制品]
      bought: [buy, b, p, f, bought, purchase, purchased, purchasedpart, procured, external, raw,
               rawmaterial, rm, roh, packaging, consumable, 外购, 外购件, 采购, 采购件, 购买, 原料,
               原材料, 辅料, 包材, 包装材料, 标准件]
      phantom: [phantom, kit, 虚拟, 虚拟件, 虚项]
      subcontracted: [subcontract, subcontracted, subcontracting, outsourced, 委外, 委外件,
                      委外加工, 外协, 外协件, 托外]
    flags: {made: [made, phantom], phantom: [phantom], subcontracted: [subcontracted]}
  life:
    headers: [status thing|supplier|customer|workcentre|usage|active? code?, active|inactive status?]
    values:
      live: &live [active, a, enabled, released, approved, valid, current, live, inuse, effective,
                   normal, 启用, 有效, 正常, 在用, 使用, 使用中, 已审核, 审核, 已发布, 生效, 已生效, 已启用]
      retired: &retired [inactive, i, obsolete, disabled, discontinued, blocked, deleted, retired,
                         eol, expired, superseded, archived, cancelled, canceled, void, 停用, 禁用,
                         失效, 无效, 作废, 停产, 淘汰, 冻结, 已停用, 已禁用, 已失效, 已作废, 已删除]
    flags: {active: [live]}
  release:
    headers: [status bom|routing|position|usage|version? code?, active|inactive status?]
    values:
      live: *live
      retired: *retired
      draft: [draft, pending, new, inwork, proposed, 草稿, 未审核, 待审核, 未使用, 新建, 开立, 暂存]
    flags: {active: [live]}
  progress:
    headers: [status workorder|purchase|sale? order|position? code?]
    values:
      open: [open, released, approved, confirmed, inprogress, inprocess, started, running, wip,
             active, partial, partiallyreceived, ordered, issued, sent, pending, planned, firm,
             firmed, new, created, 下达, 已下达, 开工, 已开工, 生产中, 进行中, 执行中, 在制, 已审核, 审核,
             未完成, 未完工, 未结, 未关闭, 部分到货, 部分入库, 计划, 已计划, 确认, 已确认, 开立, 新建]
      closed: [closed, done, complete, completed, finished, received, delivered, shipped, fulfilled,
               invoiced, teco, 完工, 已完工, 完成, 已完成, 关闭, 已关闭, 结案, 已结案, 已入库, 已收货,
               已到货, 已发货, 已交货, 已结算]
      cancelled: [cancelled, canceled, cancel, void, voided, deleted, rejected, 取消, 已取消, 作废,
                  已作废]
      held: [hold, onhold, held, suspended, paused, stopped, blanket, draft, 暂停, 挂起, 冻结, 草稿]
    flags: {closed: [closed], cancelled: [cancelled], held: [held]}
    unclear: held

# For each role:
#   fields   the patterns of each field; a column goes to the first field that takes it
#   states   which of the states above it has
#   needs    the fields that it must have, beyond those that the rules need
#   telling  headers that give the role away, whatever the table's name
#   link     the column by which lines name their header; `header` holds that table's fields
roles:
  item:
    states: [supply, life]
    fields:
      item: [item|part|product, thing thing stock?, component thing?, stock code, code|id]
      site: &site [site]
      name: [name thing?]
      specification: [specification thing?]
      revision: [revision|version thing?, colour]
      manufacturer: [manufacturer name?]
      part_number: [mpn, manufacturer part|item|specification]
      family: [group|category thing? name?]
      unit: [unit base|stock|standard?]
      made: &made [made thing?, not bought|purchase thing?]
      phantom: [phantom thing?]
      subcontracted: [subcontracted thing?]
      active: &active [active, not inactive]
      successor: [next|substitute thing]
      supplier: [supplier standard?]
      serialised: [serial tracked?]
      lot_tracked: [lot tracked]
      cumulative_lead_time: &cumulative
        - cumulative leadtime time? week? thing|component|made?
        - longestpath week?
      lead_time: &lead_time
        - leadtime time? week? thing|component? fixed|planned|standard?
        - leadtime time? week? made|purchase|makebuy|delivery
      low_level_code: &low_level_code [lowlevel code? thing|component|bom?]
      min_lot: &min_lot [min lot|order quantity|specification? purchase?, moq min? quantity?]
      max_lot: &max_lot [max lot|order quantity|specification? purchase?]
      lot_multiple: &lot_multiple [multiple lot|order? quantity|specification?]
      reorder_point: [reorder point|level?]
      max_stock: [max stock quantity|level?]
  bom:
    states: [release, supply]
    link: [bom header?, header]
    fields:
      parent: [parent thing?, product item|part?, item, part item?, parent name thing?, product name]
      component:
        - component thing?
        - part item?
        - item bom?
        - component bom
        - product
        - code
        - component name thing?
        - part|item name
      bom: [bom version|revision|alternative?, version|alternative, parent version|revision]
      site: *site
      position: [position bom|component?, sequence|counter bom|component?]
      quantity:
        - numerator usage|quantity? base?
        - usage base
        - usage quantity? unit|standard|net? component|thing|parent|bom?
        - quantity unit|standard|net? component|part|item|bom?
        - required quantity? unit? component?
        - amount|units usage|required? unit|component|part|item?
      denominator: [denominator usage|quantity? base?]
      base_quantity: [base quantity?, parent quantity base?, lot specification|quantity]
      unit: [unit component|usage thing?, unit bom|position|part|item?, unit base|stock]
      scrap: [scrap rate? component|part|item?]
      yield: [yield rate?]
      low_level_code: *low_level_code
      level: [level bom|component|item? code?]
      cumulative_lead_time: *cumulative
      lead_time_offset: [offset leadtime? time?]
      lead_time: *lead_time
      made: *made
      phantom: [phantom component?]
      valid_from: &from [active from|start? component?, start|from]
      valid_to: &to [active to|end, expiry component?, end|to]
      active: *active
      default: &default [standard bom|version?]
      by_product: [byproduct]
      substitute_group: [substitute|alternative group]
      share: [share rate?, usage rate]
      child_bom: [component bom]
      operation: [operation sequence|counter?]
    header:
      parent: [parent thing?, product item|part?, item|part]
      site: *site
      base_quantity: [base quantity?, quantity parent|product|completed|bom?, lot specification|quantity?]
      bom_valid_from: *from
      bom_valid_to: *to
      active: *active
      default: *default
      priority: [priority]
  operation:
    states: [release]
    telling: [operation sequence|counter? code|id?]
    link: [routing header?, header]
    fields:
      work_order: [workorder, work? order]
      routing: [routing, routing? version]
      item: &item [item|part|product, thing thing]
      site: *site
      sequence: [operation sequence|counter, operation code, sequence, operation, counter]
      next_sequence: [next operation sequence?]
      work_centre: [workcentre]
      setup_time: [setup time? standard?]
      run_time: [run|work time? standard? usage? unit?, time standard|usage|operation? unit?]
      wait_time: [wait time?]
      batch_size: [lot specification|quantity, base quantity]
      external: [subcontracted operation?]
      active: *active
      planned_start: &planned_start [planned start]
      planned_end: &planned_end [planned end|completed]
      actual_start: &actual_start [actual start]
      actual_end: &actual_end [actual end|completed]
      valid_from: [active from|start?]
      valid_to: [active to|end, expiry]
    header: {item: *item, site: *site, active: *active}
  requirement:
    needs: [quantity]
    telling: [required quantity?]
    fields:
      work_order: [workorder, work? order]
      component: [component thing?, part item?, item]
      quantity: [required quantity|units|amount?, quantity planned?, units]
  work_order:
    states: [progress]
    needs: [item, quantity]
    telling: [workorder code|id?, work order code|id?, completed quantity]
    fields:
      order: [workorder, work order?, order, code|id]
      item: *item
      bom: [bom]
      site: *site
      completed: [completed quantity?, delivered quantity]
      scrapped: [scrap quantity?]
      quantity: [quantity order|planned|workorder? work?, order|planned, quantity required, units order|planned?]
      closed: [closed]
      cancelled: [cancelled]
      due: [due, required|delivery]
      actual_start: *actual_start
      actual_end: [actual end|completed, completed|closed]
      planned_start: [planned start, start]
      planned_end: [planned end|completed, end]
  purchase:
    states: [progress]
    needs: [quantity]
    telling: [purchase order? code|id?, supplier code|id|name?]
    link: [purchase order? header?, order header?, header]
    fields:
      order: [purchase order?, order]
      supplier: [supplier, supplier name]
      <<: &order_line
        item: *item
        delivered: [delivered quantity?, delivery quantity cumulative?]
        quantity: [quantity order? purchase|sale?, order, units order? purchase|sale?]
        unit: [unit purchase|sale|order?]
        price: [price unit? purchase|sale?, unit cost]
        discount_amount: [discount amount]
        discount: [discount rate?]
        amount: [amount net|position?, position cumulative amount?, cumulative amount|price?]
        currency: [currency]
        ordered_on: &ordered_on [order purchase|sale?, purchase|sale, date]
        due: &due [due delivery?, planned|required delivery?, delivery]
        delivered_on: [delivered, actual delivery, delivery]
        closed: [closed]
        cancelled: [cancelled]
    header:
      supplier: [supplier, supplier name]
      <<: &order_header
        currency: [currency]
        ordered_on: *ordered_on
        due: *due
        delivered_on: [delivered]
        closed: [closed]
  sale:
    states: [progress]
    needs: [quantity]
    telling: [sale order? code|id?, customer code|id|name?]
    link: [sale order? header?, order header?, header]
    fields:
      order: [sale order?, order]
      customer: [customer, customer name]
      <<: *order_line
    header:
      customer: [customer, customer name]
      <<: *order_header
  stock:
    telling: [onhand stock? quantity|units?, stock quantity|units, available quantity|units|stock]
    fields:
      item: *item
      site: *site
      location: [location, location name, bin]
      lot: [lot]
      serial: [serial]
      opening: [opening quantity|onhand|stock?]
      reserved: [reserved quantity?]
      quantity:
        - onhand stock? quantity|unit|amount?
        - stock quantity|level|unit?
        - quantity item?
        - available stock|onhand? quantity|unit?
        - units
      value: [value|amount stock|onhand?]
  movement:
    fields: &place_and_quantity
      item: *item
      site: *site
      location: [location, location name, bin]
      lot: [lot]
      quantity: [quantity movement|reserved|actual?, reserved, units]
  reservation:
    fields: *place_and_quantity
  price:
    fields:
      item: *item
      price: [price unit? purchase|sale|standard?]
      list: [price name|code|id|type]
      partner: [supplier|customer, supplier|customer name]
      currency: [currency]
      unit: [unit]
      min_quantity: [min|from quantity order?, moq]
      priority: [priority]
      active: *active
      valid_from: *from
      valid_to: *to
  source:
    needs: [supplier]
    fields:
      item: *item
      supplier: [supplier]
      lead_time: *lead_time
      min_lot: *min_lot
      max_lot: *max_lot
      lot_multiple: *lot_multiple
      active: *active
      valid_from: *from
      valid_to: *to
  unit_conversion:
    fields:
      item: *item
      from_unit: [from unit, alternative unit, unit]
      to_unit: [to unit, base|stock unit]
      factor: [rate conversion?, conversion, numerator]
      denominator: [denominator]
  unit:
    fields: {unit: [unit, code|id, name unit?]}
  work_centre:
    states: [life]
    fields: {work_centre: [workcentre, code|id], active: *active, efficiency: [efficiency]}
  supplier:
    states: [life]
    fields: {supplier: [supplier, code|id], active: *active}
  customer:
    states: [life]
    fields: {customer: [customer, code|id], active: *active}
