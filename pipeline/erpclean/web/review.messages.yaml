value-and-blank:
  en: "Nothing was recorded. Either type a value or choose to leave the cell blank, not both."
  zh: "未记录任何处理意见。填写值与清空单元格只能二选一。"

needs-allowed-host:
  en: "--host {host} serves other machines. Name the address that they will use with --allow-host, and put a TLS proxy in front: see docs/reviewing.md."
  zh: "--host {host} 会向其他机器提供服务。请用 --allow-host 指明它们访问的地址，并在前面加上 TLS 代理，见 docs/reviewing.md。"
cannot-listen:
  en: "The site cannot listen on {host}:{port}: {reason}. Choose another --port."
  zh: "无法监听 {host}:{port}：{reason}。请用 --port 换一个端口。"
short-token:
  en: "{name} must have at least {least} characters, all of them letters, digits, - or _."
  zh: "{name} 至少需要 {least} 个字符，且只能包含字母、数字、- 和 _。"
in-force: {en: In force, zh: 现行意见}
restored-tag: {en: restored by an undo, zh: 经撤销恢复}
already-recorded: {en: "That decision is in force already.", zh: "该处理意见已生效。"}
skipped-findings:
  en: "Findings of the cause that keep another decision: {count:,}."
  zh: "该根因下有 {count:,} 条问题已有其他处理意见，保持不变。"
restored-decisions: {en: "The previous decision is in force again.", zh: "此前的处理意见已恢复有效。"}
handovers: {en: Lists handed over, zh: 已导出的清单}
handover-number: {en: "List {number}", zh: "第 {number} 份清单"}
last-reversal: {en: Reversal of the last download, zh: 回退最近导出的清单}
unlisted-changes:
  en: "Changes that were not in the last download, and so are not in this reversal: {count:,}."
  zh: "有 {count:,} 项修改不在最近导出的清单中，因此其回退清单也不包含。"
