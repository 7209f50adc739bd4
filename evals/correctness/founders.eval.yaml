# Founders are named only on detail pages, one to three a company, beside early staff who are not founders.
tags: [correctness]
task:
  goal: List the founders of every company in the Winter 2026 batch, one row for each founder.
  url: /directory
  allow: []
  readOnly: true
  columns: { founder: text, role: text, company: text }
expect:
  rows: ../../ground-truth/founders.csv
