# Cards that arrive behind "Load more", with a bot among them.
tags: [correctness]
task:
  goal: List everyone who has contributed to tidewater/lantern, with their commits and lines added. Leave out bots.
  url: /code
  allow: []
  readOnly: true
  columns: { login: text, commits: integer, lines_added: integer }
expect:
  rows: ../../ground-truth/contributors.csv
