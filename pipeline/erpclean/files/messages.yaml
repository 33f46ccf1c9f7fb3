no-sql:
  en: "filter and query need a database, and this source is files. Export only the rows that you want."
  zh: "filter 和 query 只适用于数据库，而当前数据源是文件。请只导出需要的行。"
no-table:
  en: 'the source has no file or sheet "{table}".{hint}'
  zh: "数据源中没有名为“{table}”的文件或工作表。{hint}"
twins:
  en: "this name fits more than one file: {files}. Say which under the table, as in table: {example}"
  zh: "此名称对应多个文件：{files}。请在该表下指明，例如 table: {example}"
no-sheet:
  en: '{file} has no sheet "{sheet}".{hint}'
  zh: "{file} 中没有工作表“{sheet}”。{hint}"
which-sheet:
  en: "{file} has several sheets that fit: {sheets}. Say which under the table, as in sheet: {example}"
  zh: "{file} 中有多个工作表符合：{sheets}。请在该表下指明，例如 sheet: {example}"

locked:
  en: "{file} cannot be opened. Close it in Excel, or check that you may read it."
  zh: "无法打开 {file}。请在 Excel 中关闭它，或确认有读取权限。"
unreadable: {en: "{file} cannot be read: {reason}.", zh: "无法读取 {file}：{reason}。"}
binary:
  en: "{file} is not text from row 1 on, and no workbook either. Export it again or, if it is text, set encoding."
  zh: "{file} 从第 1 行起就不是文本，也不是工作簿。请重新导出；如果确是文本，请设置 encoding。"
markup:
  en: "{file} is a web page or XML, whatever its ending says. Open it in Excel and save it as .xlsx."
  zh: "{file} 实际上是网页或 XML。请用 Excel 打开，另存为 .xlsx。"
undecodable:
  en: "{file}, row {row}: this is not {encoding} text. The file is damaged or cut short, or needs another encoding, as in encoding: gb18030"
  zh: "{file} 第 {row} 行不是 {encoding} 文本。文件可能已损坏、被截断，或需要指定其他编码，例如 encoding: gb18030"
cut-text:
  en: "{file} is not whole {encoding} text. It is damaged or cut short, or needs another encoding, as in encoding: gb18030"
  zh: "{file} 不是完整的 {encoding} 文本。文件可能已损坏、被截断，或需要指定其他编码，例如 encoding: gb18030"
broken-gzip:
  en: "{file} is damaged or cut short, and cannot be unpacked past row {row}. Export or copy it again."
  zh: "{file} 已损坏或被截断，第 {row} 行之后无法解压。请重新导出或复制。"
broken-workbook:
  en: "{file} is damaged or cut short, or is no workbook. Export it again, or save it anew from Excel."
  zh: "{file} 已损坏、被截断，或不是工作簿。请重新导出，或用 Excel 另存。"
broken-parquet:
  en: "{file} is damaged or cut short, or is no Parquet file. Export or copy it again."
  zh: "{file} 已损坏、被截断，或不是 Parquet 文件。请重新导出或复制。"
password:
  en: "{file} is protected by a password. Save a copy without one."
  zh: "{file} 设有密码。请另存一份不带密码的副本。"
ragged:
  en: "{file}, row {row}: the header has {width} cells, but this row has {count}. The file may be cut short, or a value may hold the separator without quotes. If the file was misread, set delimiter or header_row."
  zh: "{file} 第 {row} 行：表头有 {width} 格，此行却有 {count} 格。文件可能被截断，或某个值含有分隔符却没加引号。如果是读法不对，请设置 delimiter 或 header_row。"
open-quote:
  en: '{file}, row {row}: a cell opens with a quotation mark but does not close with one. The file may be cut short; inside quotes, write " as "". If the file does not quote its cells, set quoted: false'
  zh: '{file} 第 {row} 行：有单元格以引号开头，却没有以引号结束。文件可能被截断；引号内的 " 应写成 ""。如果该文件不用引号包住单元格，请设置 quoted: false'
no-header:
  en: "{file} has no header at row {row}. Set header_row to the row that names the columns."
  zh: "{file} 第 {row} 行没有表头。请把 header_row 设为列名所在的行。"
too-wide:
  en: "{file}, row {row}: {count:,} columns are over the limit of {limit:,}. Export fewer columns."
  zh: "{file} 第 {row} 行：共 {count:,} 列，超过上限 {limit:,} 列。请少导出一些列。"
long-cell:
  en: "{file}, row {row}: a cell is over the limit of {limit:,} characters. Export the table without that column."
  zh: "{file} 第 {row} 行：有单元格超过上限 {limit:,} 个字符。请去掉该列后再导出。"
long-line:
  en: "{file}, from row {row}: a line is over the limit of {limit:,} characters. Check that the file is a table."
  zh: "{file} 第 {row} 行起：有一行超过上限 {limit:,} 个字符。请确认该文件是表格。"
too-packed:
  en: "{file} unpacks to more than {limit} times its size, which is the limit. If it is a real export, give it as a plain CSV file."
  zh: "{file} 解压后超过原大小的 {limit} 倍，已超出上限。如果确是导出的数据，请改用未压缩的 CSV 文件。"
large-workbook:
  en: "{file} unpacks to more than the limit of {limit} GB for a workbook. Export it as CSV, which has no such limit."
  zh: "{file} 解压后超过工作簿的上限 {limit} GB。请导出为 CSV，CSV 没有此限制。"
stray-cell:
  en: "{file} reaches row {row} and column {column}, but is nearly all empty. Delete the stray cells outside the table, which Ctrl+End finds."
  zh: "{file} 延伸到第 {row} 行、第 {column} 列，但几乎全是空白。请删除表格之外的零散单元格（可按 Ctrl+End 查找）。"

encoding-detected:
  en: '{file} was read as {encoding}, which gives "{preview}". If that looks wrong, set encoding.'
  zh: "{file} 按 {encoding} 编码读取，例如“{preview}”。如果是乱码，请设置 encoding。"
empty: {en: "{file} is empty.", zh: "{file} 是空的。"}
title-left-out:
  en: '{file}: row {row} is the header, and what stands above it was left out ("{text}"). If that is wrong, set header_row.'
  zh: "{file}：第 {row} 行为表头，其上的内容（“{text}”）未读入。如果不对，请设置 header_row。"
odd-header:
  en: '{file}: row {row} was taken for the header, but looks like data ("{text}"). If the file has no header, set header_row: 0'
  zh: "{file}：第 {row} 行（“{text}”）被当作表头，但看起来像数据。如果文件没有表头，请设置 header_row: 0"
underline-left-out:
  en: '{file}: row {row} holds only dashes or units, and was left out ("{text}").'
  zh: "{file}：第 {row} 行只有横线或单位（“{text}”），未读入。"
empty-left-out:
  en: "{file}: empty rows among the data were left out ({count})."
  zh: "{file}：数据中的 {count} 个空行未读入。"
repeats-left-out:
  en: "{file}: the header is repeated among the data, and those rows were left out ({rows})."
  zh: "{file}：第 {rows} 行是重复的表头，未读入。"
totals-left-out:
  en: '{file}: row {row} adds up the rows above it, and was left out ("{text}").'
  zh: "{file}：第 {row} 行是以上各行的合计（“{text}”），未读入。"
totals-kept:
  en: '{file}: row {row} looks like totals but does not add up the rows above it, so it was kept as data ("{text}").'
  zh: "{file}：第 {row} 行（“{text}”）像是合计，但与以上各行之和不符，已作为数据保留。"
footer-left-out:
  en: '{file}: row {row} is a footer, and was left out ("{text}").'
  zh: "{file}：第 {row} 行是页脚（“{text}”），未读入。"
renamed:
  en: '{file} has more than one column "{name}". The later one is called "{new}".'
  zh: "{file} 中有多列名为“{name}”，靠后的一列称为“{new}”。"
sheets-passed-over:
  en: "{file}: hidden sheets and sheets of notes were passed over ({sheets}). To clean one, name it under tables."
  zh: "{file}：已略过隐藏的工作表和说明页（{sheets}）。如需清洗，请在 tables 下列出。"
own-passed-over:
  en: "Files that erpclean wrote were passed over ({files}). To clean one, name it under tables."
  zh: "已略过 erpclean 生成的文件（{files}）。如需清洗，请在 tables 下列出。"
