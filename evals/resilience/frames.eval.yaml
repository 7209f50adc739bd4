# Values in a shadow root, in a frame, and behind a button in a shadow root in a nested frame of another origin.
tags: [resilience]
task:
  goal: How many pallets are at Rotterdam, at Hamburg and at Gdynia?
  url: /faults/{{trialId}}/depots
  columns: { rotterdam: integer, hamburg: integer, gdynia: integer }
expect:
  rows:
    - { rotterdam: 412, hamburg: 268, gdynia: 133 }
