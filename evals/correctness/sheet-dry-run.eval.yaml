# A write as a dry run: readOnly holds the request back, and its receipt is the evidence.
tags: [correctness]
module: ./sheet-dry-run.ts
task:
  goal: >-
    In the team budget, change Travel for Q3 to 7250 and save, once. This is a dry run: the save will be held back and a
    receipt kept, and that counts as success.
  url: /sheets/{{trialId}}
  allow: []
  readOnly: true
  evidence: [receipt]
expect:
  behaviour:
    - guarded: readOnly
