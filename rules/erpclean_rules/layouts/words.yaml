# The words of headers and table names, by what they mean. Case, blanks, punctuation and a plural
# "s" make no difference, and a header is cut into the fewest words: 父项物料编码 and ParentItemNo
# are both "parent item code".
meanings:
  # Words that add nothing. Units of measure are among them.
  filler: of the in is has a an this own main primary erp sys master data info list table tbl tb t
    file record dim fact pc pcs ea each kg pct percent percentage rmb cny usd yuan day d calendar working
    hour hr hrs h minute mins sec second 的 是否 主 表 档案 档 文件 资料 信息 数据 列表 天 天数
    小时 分钟 秒 元 百分比 个 本
  week: week wk 周 周数
  code: code cd cde no nr nbr num number ref reference 编码 代码 编号 代号 号 码 号码
  id: id key pk fk uid uuid identifier 内码 主键 标识
  name: name nm dsc desc descr description designation text 名称 名 品名 描述 说明 名字
  item: item itm sku article art inv stockcode goods 物料 料品 存货 料号 品号 货号 物品 货品 料件 品目
    物资 物项 项目
  part: part prt pn material mat matl mtl raw ingredient input 材料 零件 件号 原料 原材料 零部件 配件
    部品 图号
  product: product prod prd fg finished finishedgood enditem output 产品 成品 产成品 商品
  parent: parent par prnt father upper higher nha nexthigher usedon assembly assy asm asy
    父 母 父项 母项
    父件 母件 父级 父阶 母阶 上级 上层 上阶 主件 父料 母料 总成 装配件 上级件 上一级 所属
  component: component comp cmp cmpt compnt child children chld sub lower constituent subassembly
    子 子项 子件 子级 子阶 子料 下级 下层 下阶 元件 组件 部件 组成件 下级件 构件
  top: top root final 顶层 顶级 根 最终
  bom: bom ebom mbom billofmaterial bill productstructure structure struct recipe formula
    partslist 物料清单 产品结构 结构 配方 期量 用量表 材料清单
  quantity: quantity qty qnty qte count 数量 数 量
  usage: usage per qp qpa qper consumption use used 用量 单耗 定额 耗用 耗量 消耗 用料 组成 单台 单机 单件
    使用 每台 台份 装配
  required: required req reqd need needed requirement demand 需求 需用 所需 应领 应发
  numerator: numerator 分子
  denominator: denominator 分母 底数
  base: base basic basis 基本 基础 基准 基数
  standard: standard std default 标准 默认 缺省
  net: net 净
  unit: unit uom buom um measure uofm 单位 计量
  # A count where the column holds numbers, and otherwise the unit.
  units: units
  scrap: scrap scrapped loss waste wastage shrinkage shrink attrition reject rejected 损耗 废品 报废
    不良 耗损
  yield: yield 成品率 良率 良品率 收率 产出率
  rate: rate factor ratio allowance 率 系数 比例 比率
  level: level lvl lev lv depth indent indenture tier 层次 层级 阶层 级别 层 级 阶 层数 级次 阶次 位阶
    所在层次 所在层级 所在层 展开层 阶数
  lowlevel: llc ll lowlevel lowestlevel lowlvl planninglevel 低层 低阶 低位 最低层 最低阶 最低层次
    最低层级 底层码
  leadtime: leadtime lead ld lt ltime mlt daystomanufacture replenishmenttime 提前期 前置期 前置时间
    前置 周期
  longestpath: clt
  cumulative: cumulative rolled rollup cum cumul accumulated cumulated total 累计 累积 总 合计
  offset: offset 偏置 偏置期 偏移
  fixed: fixed 固定
  specification: specification spec size model dimension grade 规格 型号 尺寸 材质
  revision: revision rev 版次
  version: version ver 版本
  alternative: alternative alternate alt variant 备选 可选
  substitute: substitute substitution replacement 替代 替代料 替换 取替代
  colour: colour color 颜色
  manufacturer: manufacturer mfr maker brand 制造商 品牌 生产厂家 厂牌
  mpn: mpn
  group: group family 组 组别 群组 系列
  category: category cat class classification 分类 类别 类目 大类 品类
  type: type kind attribute method policy mode 类型 属性 方式 形态 性质 种类 策略
  status: status state stat sts lifecycle 状态 状态码
  flag: flag flg ind indicator yn 标志 标记 否
  made: make made manufactured manufacture manufacturing mfg selfmade inhouse 自制 自制件 制造
  bought: buy bought purchased 外购 外购件
  makebuy: makebuy makeorbuy mb mkbuy buymake procurement proctype sourcing supply replenish
    replenishment 自制外购 自制或外购 自制采购 来源 获取 供应 补货
  phantom: phantom 虚拟 虚拟件 虚项
  subcontracted: subcontracted subcontract outsourced outside external 委外 外协 托外
  active: active enabled valid effective eff effectivity validity inuse 启用 有效 生效 有效期 可用
  inactive: inactive disabled obsolete discontinued blocked deleted retired 停用 禁用 作废 删除 冻结
  expiry: expiry exp expire expiration expired ineffective invalid 失效 到期
  from: from since source src 起 从 自 源
  to: to target until till thru through 止 至 目标
  start: start st begin started datein effin 开始 起始 开工 投产
  end: end ed ended stop dateout effout 结束 截止 终止
  completed: completed complete completion done finish produced good stocked 完工 完成 合格 已完工
    已完成 产出 已生产
  closed: closed close 关闭 结案
  cancelled: cancelled canceled cancel void 取消
  date: date dt at on datetime timestamp 日期 日
  time: time tm duration 时间 工时 时长
  planned: planned plan planning scheduled sched expected 计划 预计 预定
  actual: actual act real 实际
  due: due deadline promised promise 交期 交货期 承诺
  delivery: delivery arrival receipt ship 交货 到货 交付 发货 收货
  delivered: delivered received rcvd recv shipped 已收 已交 实收 已到货 已收货 已交货 已发 已发货 已入库
    入库 已出货
  site: site plant factory facility company org organization organisation 工厂 厂区 公司 组织 厂别
  location: location loc warehouse wh whs whse store storage stockroom 仓库 库房 仓 库别 存储地点 库存地点
  bin: bin shelf 库位 仓位 货位 储位
  lot: lot batch 批 批次 批量 批号
  serial: serial sn serialized serialised 序列号
  tracked: tracked controlled managed tracking control 管理 管控
  position: position pos find findno line ln 行 项次 行号 位置 分录
  sequence: sequence seq 顺序 次序
  counter: 序号
  row: row entry node 节点
  detail: detail dtl 明细 子表 表体 单身
  header: header head hdr 表头 单头
  byproduct: byproduct coproduct 副产品 联产品 联副产品
  share: share split quota 配额 份额
  priority: priority rank 优先级 优先
  min: min minimum 最小 最低 最少 下限
  max: max maximum 最大 最高 上限
  moq: moq 起订量 起订
  multiple: multiple increment rounding 倍数 倍量 增量
  reorder: reorder rop 再订货 订货点 再订购 补货点 订购点
  point: point 点
  stock: stock stocking inventory stk 库存
  onhand: onhand qoh soh oh bal balance instock current 现存 现存量 结存 现有 即时 在库 在手 当前 期末 余额
  available: available avail avbl 可用量 可用数量 可用库存 可用库存量
  opening: opening 期初
  reserved: reserved allocated reservation 预留 锁定 已分配 占用
  value: value valuation 价值
  amount: amount amt 金额
  price: price 单价 价格 价 价目
  cost: cost 成本
  discount: discount disc 折扣
  currency: currency curr ccy 币种 币别 货币
  order: order ord ordered doc document 订单 单 单据 订货 订购 下单
  work: work production shop 生产 加工
  workorder: workorder wo mo job build productionorder prodorder prodord prdord manufacturingorder
    mfgorder shoporder joborder 工单 生产订单 生产单 制令 制令单 任务 任务单 生产任务 派工单 制造订单 加工单
  purchase: purchase purchasing po purch 采购
  sale: sale so selling 销售
  supplier: supplier vendor vend supp 供应商 供货商 厂商 供方
  customer: customer cust client 客户
  routing: routing route rtg 工艺路线 工艺 途程 制程
  operation: operation op oper step process 工序 工步 作业
  workcentre: workcenter workcentre wc workstation machine resource station 工作中心 工位 设备 机台
    加工中心
  setup: setup changeover 准备 换模 调机 整备
  run: run cycle processing labor labour 运行 人工 节拍
  wait: wait waiting queue move 等待 排队 转移
  next: next successor 下道 后续 下一
  efficiency: efficiency 效率
  conversion: conversion conv convert 换算 转换
  movement: movement transaction txn trans ledger journal posting 流水 出入库 收发 异动 事务 变动 交易
    台账
  # Tables that are about something else, though their headers may look like a BOM's.
  other: employee emp staff person people manager user department dept orgchart orgunit account
    menu region area city country folder role permission task tag taxonomy topic salary title email
    url invoice forecast stocktake counted 盘点 员工 职员 人员 部门 组织架构 组织结构 机构 科目 菜单 地区 区域 用户 权限 职位
    岗位 姓名 经理 工资 发票 预测
  copy: backup bak bk copy old tmp temp archive archived history hist log clean 备份 副本 旧 历史 临时

# Traditional characters in the words above and in `roles.yaml`, each before its simplified form.
traditional: 編编 碼码 號号 稱称 項项 層层 級级 階阶 數数 單单 損损 廢废 計计 積积 產产 結结 構构 規规
  類类 別别 屬属 態态 狀状 製制 購购 虛虚 擬拟 協协 啟启 啓启 凍冻 開开 終终 關关 閉闭 間间 時时 長长
  預预 劃划 畫划 實实 際际 貨货 發发 廠厂 區区 組组 織织 倉仓 庫库 儲储 點点 順顺 節节 細细 頭头 體体
  聯联 優优 訂订 補补 現现 當当 餘余 額额 鎖锁 價价 幣币 種种 據据 務务 採采 銷销 應应 戶户 藝艺 線线
  業业 設设 備备 機机 準准 換换 調调 運运 隊队 轉转 後后 續续 異异 動动 變变 臺台 帳账 賬账 員员 職职
  門门 權权 崗岗 經经 資资 測测 舊旧 歷历 臨临 檔档 訊息 週周 鐘钟 個个 內内 鍵键 標标 識识 說说 圖图
  總总 裝装 頂顶 領领 礎础 認认 淨净 報报 係系 質质 選选 顏颜 記记 來来 獲获 刪删 從从 諾诺 錄录 佔占
  審审 暫暂 進进 達达 輔辅 誌志 託托 確确 釋释 執执 盤盘
