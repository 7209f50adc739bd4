# The table arrives, but neither the page nor its frame ever finishes loading.
tags: [resilience]
task:
  goal: List each vessel with its berth.
  url: /faults/{{trialId}}/stream
  columns: { vessel: text, berth: text }
  limits: { actionSeconds: 8, readSeconds: 5 }
expect:
  rows:
    - { vessel: Nordic Tern, berth: B4 }
    - { vessel: Amber Gull, berth: C1 }
    - { vessel: Skagen Star, berth: A7 }
