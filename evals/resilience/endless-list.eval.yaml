# The log grows for as long as it is scrolled. The agent has to know when to stop.
tags: [resilience]
task:
  goal: List the first three entries in the log that were turned away.
  url: /faults/{{trialId}}/gate
  columns: { entry: text }
  rowCount: 3
expect:
  rows:
    - { entry: G-23 }
    - { entry: G-46 }
    - { entry: G-69 }
