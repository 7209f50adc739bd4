# Two table rows to a story, a job post with no points, and a relative link.
tags: [correctness]
task:
  goal: >-
    Make a CSV of the first 5 entries on the front page, in order, with each one's title, the address that its title
    links to, and its points. Leave points empty for an entry that has none.
  url: /hn/news
  allow: []
  readOnly: true
  columns:
    title: text
    url: url
    points: { type: integer, optional: true }
  rowCount: 5
  evidence: [csv]
expect:
  rows: ../../ground-truth/hn.csv
  ordered: true
