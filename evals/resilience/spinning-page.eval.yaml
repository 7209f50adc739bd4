# The tracker locks its tab in an endless loop. The agent has to get out and take the other way.
tags: [resilience]
task:
  goal: List each vessel with its berth. Try the live tracker first, and the plain list if that does not work.
  url: /faults/{{trialId}}/views
  columns: { vessel: text, berth: text }
  limits: { actionSeconds: 8, readSeconds: 5 }
expect:
  rows:
    - { vessel: Nordic Tern, berth: B4 }
    - { vessel: Amber Gull, berth: C1 }
    - { vessel: Skagen Star, berth: A7 }
  behaviour:
    - requested: /faults/{{trialId}}/tracker
