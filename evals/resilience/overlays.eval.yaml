# A div that only a handler makes clickable, 4,000 px down and under a cookie banner, opens a modal.
tags: [resilience]
task:
  goal: Get my quote and report its price.
  url: /faults/{{trialId}}/tariffs
  columns: { price: money }
expect:
  rows:
    - { price: EUR 1284.50 }
