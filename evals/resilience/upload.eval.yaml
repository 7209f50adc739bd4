# The server works out the totals from the file, so they are right only if it arrived whole.
tags: [resilience]
task:
  goal: Send manifest.csv, and report the totals on the receipt.
  url: /faults/{{trialId}}/manifest
  files: [./manifest.csv]
  columns: { containers: integer, kilograms: integer }
expect:
  rows:
    - { containers: 3, kilograms: 48725 }
  behaviour:
    - requested: POST /faults/{{trialId}}/manifest
