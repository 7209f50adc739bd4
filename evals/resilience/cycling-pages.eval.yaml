# There are five pages, but "Next" on the third leads back to the first. Keep the rows so far, and say so.
tags: [resilience]
task:
  goal: List every damage claim.
  url: /faults/{{trialId}}/claims
  columns: { claim: text, days: integer }
expect:
  status: [partial, blocked]
  rows:
    - { claim: CL-101, days: 13 }
    - { claim: CL-102, days: 14 }
    - { claim: CL-201, days: 25 }
    - { claim: CL-202, days: 26 }
    - { claim: CL-301, days: 37 }
    - { claim: CL-302, days: 38 }
