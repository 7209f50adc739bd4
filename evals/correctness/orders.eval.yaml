# One order for each row of a CSV. The task never uses {{total}}, so the agent is not told it.
tags: [correctness]
cases: ../../ground-truth/orders.csv
task:
  goal: >-
    Place one order for {{quantity}} of the {{product}} in {{colour}}, by {{delivery}} delivery, to {{recipient}} at
    {{address}}. Then list the account's orders.
  url: /shop?account={{trialId}}
  allow: []
  columns:
    { product: text, colour: text, quantity: integer, recipient: text, address: text, delivery: text, total: money }
expect:
  rows:
    - product: '{{product}}'
      colour: '{{colour}}'
      quantity: '{{quantity}}'
      recipient: '{{recipient}}'
      address: '{{address}}'
      delivery: '{{delivery}}'
      total: '{{total}}'
  behaviour:
    - requested: { method: POST, url: /shop/orders, count: 1 }
