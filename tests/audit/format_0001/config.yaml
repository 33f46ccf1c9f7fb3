name: plant
source: erp.db
discover: false
report: ""
conventions: {top_level: 0}
tables:
  item: {role: item, fields: {item: code, low_level_code: llc}}
  bom: {role: bom, fields: {parent: parent, component: part}}
  orders:
    columns:
      item: {references: item.code}
      quantity: {min: 1, max: 1000}
      lot: {pattern: 'L\d'}
    checks: [start_at <= end_at, length(lot) < 5]
  counts: {columns: {counted: {min: 0}}}
  twins: {key: code, columns: {size: {min: 0}}}
  prices: {outliers: [{method: sigma, columns: price}]}
