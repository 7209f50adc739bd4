version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: select, why: The form opens on a later season., target: { name: Season }, option: 2024-25 }
  - { action: select, why: Only guards are wanted., target: { name: Position }, option: Guard }
  - action: type
    why: The site can apply the threshold.
    target: { name: Minimum points per game }
    text: '15'
    submit: true
  - action: collect
    why: The results go on over several pages.
    headers: { player: Player, team: Team, games: GP, points_per_game: PPG, three_point_rate: 3P% }
    next: { role: link, name: Next }
  - { action: finish, status: success, summary: Listed the guards from every page of results. }
