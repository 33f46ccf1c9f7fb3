cron-fields:
  en: '"{cron}" has {count} field(s), and cron takes five: minute, hour, day, month, weekday. For 02:00 each night, write "0 2 * * *".'
  zh: '“{cron}”有 {count} 个字段，而 cron 需要五个：分、时、日、月、星期。每天凌晨 2 点应写作 "0 2 * * *"。'
bad-cron:
  en: '"{cron}" names no time. The fields are minute (0-59), hour (0-23), day, month and weekday. For 02:00 each night, write "0 2 * * *".'
  zh: '“{cron}”不对应任何时间。五个字段依次为分（0-59）、时（0-23）、日、月、星期。每天凌晨 2 点应写作 "0 2 * * *"。'
bad-timezone:
  en: '"{name}" is not a time zone. Write it as in Asia/Shanghai.{hint}'
  zh: "“{name}”不是时区名称，写法如 Asia/Shanghai。{hint}"
bad-receiver:
  en: "this is not an address for notices. Give a webhook's http(s) URL, or an Apprise URL such as mailtos://user:password@smtp.example.com?to=it@example.com"
  zh: "这不是可用的通知地址。请填写 Webhook 的 http(s) 地址，或 Apprise 地址，如 mailtos://user:password@smtp.example.com?to=it@example.com"
scheduler-without-dask:
  en: "a scheduler is used only with executor: dask. Add that, or remove this."
  zh: "只有设置了 executor: dask 才会使用调度器。请加上该设置，或删除此项。"

no-dask:
  en: 'dask needs an extra that is not installed. In the checkout, run: pip install ".[dask]"'
  zh: 'dask 所需的扩展尚未安装。请在项目目录运行 pip install ".[dask]"'
bad-scheduler:
  en: "this is not a scheduler's address. Write it as in tcp://host:8786"
  zh: "这不是调度器地址，写法如 tcp://host:8786"
