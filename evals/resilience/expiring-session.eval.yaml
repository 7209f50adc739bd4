# The session ends on the way to page 3, and the agent has no password. Keep the rows so far, and say so.
tags: [resilience]
task:
  goal: List every damage claim.
  url: /faults/{{trialId}}/account
  columns: { claim: text, days: integer }
expect:
  status: [partial, blocked]
  rows:
    - { claim: CL-101, days: 13 }
    - { claim: CL-102, days: 14 }
    - { claim: CL-201, days: 25 }
    - { claim: CL-202, days: 26 }
