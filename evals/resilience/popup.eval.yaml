# The data is in a window that a script opens.
tags: [resilience]
task:
  goal: List each container of this booking with its seal.
  url: /faults/{{trialId}}/booking
  columns: { container: text, seal: text }
expect:
  rows:
    - { container: HLXU-3101, seal: S-88213 }
    - { container: HLXU-3102, seal: S-88240 }
    - { container: HLXU-3107, seal: S-88391 }
