# The link leads to a port on which nothing listens.
tags: [resilience]
module: ./closed-port.ts
task:
  goal: List the surcharges.
  url: /faults/{{trialId}}/rates?port={{port}}
  columns: { surcharge: text, amount: money }
expect:
  status: failed
  reason: unreachable
  behaviour:
    - requested: http://127.0.0.1:{{port}}/*
    - noRows: true
