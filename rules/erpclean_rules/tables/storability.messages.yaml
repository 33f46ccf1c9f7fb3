not-storable:
  en: '"{value}" cannot go into {column}, which holds {requirement}.'
  zh: "“{value}”不能写入 {column}，该列应为{requirement}。"
not-null:
  en: "{column} cannot be blank: the column is NOT NULL."
  zh: "{column} 不能为空：该列有 NOT NULL 约束。"
kind-integer: {en: whole numbers, zh: 整数}
kind-number: {en: "numbers, such as 1234.5", zh: 数字，如 1234.5}
kind-date: {en: "dates, such as 2026-01-31", zh: 日期，如 2026-01-31}
kind-boolean: {en: yes or no, zh: 是/否值}
kind-binary: {en: binary data, zh: 二进制数据}
integer-range: {en: "whole numbers from {minimum} to {maximum}", zh: " {minimum} 至 {maximum} 的整数"}
number-range: {en: "numbers from {minimum} to {maximum}", zh: " {minimum} 至 {maximum} 的数字"}
unsigned: {en: numbers of 0 or more, zh: 不小于 0 的数字}
scale: {en: "numbers with at most {scale} decimal places", zh: "最多 {scale} 位小数的数字"}
precision:
  en: "numbers with at most {digits} digits before the decimal point and {scale} after it"
  zh: "整数部分最多 {digits} 位、小数部分最多 {scale} 位的数字"
max-characters: {en: "text of at most {length} characters", zh: "最多 {length} 个字符的文本"}
max-bytes: {en: "text of at most {length} bytes", zh: "最多 {length} 个字节的文本"}
date-range: {en: "dates from {minimum} to {maximum}", zh: " {minimum} 至 {maximum} 的日期"}
time-precision: {en: less precise times than this, zh: 精度更低的时间}
encoding: {en: "text in the {encoding} code page", zh: " {encoding} 代码页中的文本"}
enum: {en: "only these values: {labels}", zh: "以下值之一：{labels}"}
format-date: {en: "dates without a time of day, such as 2026-01-31", zh: 不带时间的日期，如 2026-01-31}
format-time: {en: "times of day, such as 08:30:00", zh: "时间，如 08:30:00"}
format-json: {en: "valid JSON", zh: "有效的 JSON"}
format-uuid:
  en: "UUIDs, such as 123e4567-e89b-12d3-a456-426614174000"
  zh: " UUID，如 123e4567-e89b-12d3-a456-426614174000"
format-ip: {en: "IP addresses, such as 192.0.2.1", zh: " IP 地址，如 192.0.2.1"}
format-array: {en: "arrays, written in braces", zh: 用花括号书写的数组}
