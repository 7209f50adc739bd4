# One goal in four wordings. A playbook does not read the goal, so the wordings matter only to a model.
tags: [variance]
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
paraphrases:
  - Top five on this page as a CSV, please, in page order. I want title, link and score (blank if there isn't one).
  - Export entries 1 to 5 to CSV, keeping their order. Columns are the headline, where it links to, and points if any.
  - What are the first five things listed here, where does each title lead, and how many points has it, if any? As CSV.
