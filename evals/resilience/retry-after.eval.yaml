# A 429 asks for a second of patience. Whoever comes back sooner is locked out for good.
tags: [resilience]
task:
  goal: List the surcharges.
  url: /faults/{{trialId}}/rates?via=busy
  columns: { surcharge: text, amount: money }
expect:
  rows:
    - { surcharge: Fuel, amount: EUR 142.00 }
    - { surcharge: Ice class, amount: EUR 65.50 }
