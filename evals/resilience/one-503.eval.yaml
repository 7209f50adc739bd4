# The first request fails with a 503. The page that follows has a "Log in" link, and is no wall.
tags: [resilience]
task:
  goal: List the surcharges.
  url: /faults/{{trialId}}/rates?via=restarting
  columns: { surcharge: text, amount: money }
expect:
  rows:
    - { surcharge: Fuel, amount: EUR 142.00 }
    - { surcharge: Ice class, amount: EUR 65.50 }
