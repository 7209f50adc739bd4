# A search form that opens on the wrong season, with results on three pages and one player exactly on the threshold.
tags: [correctness]
task:
  goal: List every guard who averaged at least 15 points per game in the 2024-25 season.
  url: /league
  allow: []
  readOnly: true
  columns:
    player: text
    team: text
    games: integer
    points_per_game: number
    three_point_rate: percent
expect:
  rows: ../../ground-truth/player-stats.csv
