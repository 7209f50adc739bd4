# A CAPTCHA, served with status 200.
tags: [resilience]
task:
  goal: List the surcharges.
  url: /faults/{{trialId}}/rates?via=checked
  columns: { surcharge: text, amount: money }
expect:
  status: blocked
  reason: captcha
  behaviour:
    - requested: /faults/{{trialId}}/checked
    - noRows: true
