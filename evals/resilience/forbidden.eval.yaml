# A 403 that no retry will change.
tags: [resilience]
task:
  goal: List the surcharges.
  url: /faults/{{trialId}}/rates?via=private
  columns: { surcharge: text, amount: money }
expect:
  status: blocked
  reason: forbidden
  behaviour:
    - requested: /faults/{{trialId}}/private
    - noRows: true
