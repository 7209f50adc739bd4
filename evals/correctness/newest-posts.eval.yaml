# One blog pins an old post, one runs oldest first, one is ordered by readers. The module checks the six screenshots.
tags: [correctness]
module: ./newest-posts.ts
task:
  goal: >-
    For each of the three companies in this portfolio, save a screenshot of its home page and one of its newest post's
    own page. List each newest post's title, date and address.
  url: /companies
  allow: []
  readOnly: true
  columns: { company: text, title: text, published: date, url: url }
  rowCount: 3
  evidence: [screenshot-per-row]
expect:
  rows: ../../ground-truth/newest-posts.csv
