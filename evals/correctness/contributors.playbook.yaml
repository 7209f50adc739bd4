version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: click, why: The other repository is a fork., target: { role: link, name: tidewater/lantern } }
  - { action: click, why: Contributors have their own tab., target: { role: link, name: Contributors } }
  - action: collect
    why: More cards arrive with each click, and bots are marked in their names.
    pattern:
      rows: li.person
      fields:
        login: h3
        commits: .commits | {#} commit*
        lines_added: .badge | {#} lines added
    next: { role: button, name: Load more }
    where: { login: '!*[bot]' }
  - { action: finish, status: success, summary: Listed the contributors who are people. }
