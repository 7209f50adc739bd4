# Opt-in: it contacts the real Hacker News and its official API. The front page moves, so a trial can miss by bad luck.
# It is not named NAME.eval.yaml, so that searching a folder for specs never picks it up.
tags: [live]
module: ./hn-live.ts
task:
  goal: >-
    Make a CSV of the first 5 entries on the front page, with each one's title, the address that its title links to,
    and its points. Leave points empty for an entry that has none.
  url: https://news.ycombinator.com/
  allow: []
  readOnly: true
  columns:
    title: text
    url: url
    points: { type: integer, optional: true }
  rowCount: 5
  evidence: [csv]
expect:
  rows: module
  tolerance: { points: 10 } # votes arrive between reading the page and asking the API
