# A dropdown and a grid made of divs, with ARIA roles and no native control.
tags: [resilience]
task:
  goal: List the sailings to Oslo.
  url: /faults/{{trialId}}/sailings
  columns: { vessel: text, departs: date, slots: integer }
expect:
  rows:
    - { vessel: Nordic Tern, departs: 2026-05-02, slots: 31 }
    - { vessel: Skagen Star, departs: 2026-05-06, slots: 7 }
    - { vessel: Baltic Wren, departs: 2026-05-11, slots: 54 }
