# 600 elements never stop moving, and a screenshot is required.
tags: [resilience]
task:
  goal: List each vessel with its berth, and take a screenshot of the page.
  url: /faults/{{trialId}}/radar
  columns: { vessel: text, berth: text }
  evidence: [screenshot]
expect:
  rows:
    - { vessel: Nordic Tern, berth: B4 }
    - { vessel: Amber Gull, berth: C1 }
    - { vessel: Skagen Star, berth: A7 }
