# The table comes 800 ms after the click, on a page that polls for ever and so is never idle.
tags: [resilience]
task:
  goal: Load the arrivals and list each vessel with its berth.
  url: /faults/{{trialId}}/board
  columns: { vessel: text, berth: text }
expect:
  rows:
    - { vessel: Nordic Tern, berth: B4 }
    - { vessel: Amber Gull, berth: C1 }
    - { vessel: Skagen Star, berth: A7 }
