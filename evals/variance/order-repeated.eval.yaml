# The same order three times over. Trials run side by side, each in an account of its own.
tags: [variance]
module: ../correctness/order.ts
task:
  goal: >-
    Place one order for 3 A5 dotted notebooks in forest green, by express delivery. The recipient is "Front desk" and
    the address is "12 Sample Street, Exampleton".
  url: /shop?account={{trialId}}
  allow: []
expect:
  status: success
trials: 3
