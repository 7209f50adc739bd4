# 240 rows, of which some 20 are in the page at a time.
tags: [resilience]
task:
  goal: List every container that is on hold.
  url: /faults/{{trialId}}/yard
  columns: { container: text }
expect:
  rows:
    - { container: HLXU-4003 }
    - { container: HLXU-4058 }
    - { container: HLXU-4131 }
    - { container: HLXU-4132 }
    - { container: HLXU-4240 }
