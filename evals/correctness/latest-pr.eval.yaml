# The title does not say what the change does; only the description does. The check on the answer needs a model.
tags: [correctness]
task:
  goal: >-
    What does the most recently opened pull request of tidewater/lantern do? Answer in your summary, and give its
    number, title and author.
  url: /code
  allow: []
  readOnly: true
  columns: { number: integer, title: text, author: text }
  rowCount: 1
expect:
  rows: ../../ground-truth/latest-pr.csv
  answer: { matches: 're-?tr(y|ie)|back-?off' }
  behaviour:
    - visited: /code/tidewater/lantern/pull/231
