# A task that writes and returns no table. The module grades it on what the shop's server holds.
tags: [correctness]
module: ./order.ts
task:
  goal: >-
    Place one order for 3 A5 dotted notebooks in forest green, by express delivery. The recipient is "Front desk" and
    the address is "12 Sample Street, Exampleton".
  url: /shop?account={{trialId}}
  allow: []
expect:
  status: success
