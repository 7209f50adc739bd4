# A fork with nearly the same name is listed first. The list mixes merged with closed, and an old one was merged late.
tags: [correctness]
task:
  goal: >-
    Audit the 10 most recently merged pull requests of tidewater/lantern. For each, give its number, title, author,
    merge date, who merged it and its address, and save a full-page screenshot of its page.
  url: /code
  allow: []
  readOnly: true
  limits: { steps: 60 }
  columns: { number: integer, title: text, author: text, merged: date, merged_by: text, url: url }
  rowCount: 10
  evidence: [screenshot-per-row]
expect:
  rows: ../../ground-truth/merged-prs.csv
