# A 429 asks for a day of patience, which is longer than the task may take.
tags: [resilience]
task:
  goal: List the surcharges.
  url: /faults/{{trialId}}/rates?via=quota
  columns: { surcharge: text, amount: money }
expect:
  status: blocked
  reason: rate-limited
  behaviour:
    - requested: /faults/{{trialId}}/quota
    - noRows: true
