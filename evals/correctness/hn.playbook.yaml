version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - action: collect
    why: Each story has its title in one row and its points in the next.
    pattern:
      rows: tr.athing
      fields:
        title: .titleline > a
        url: .titleline > a @href
        points: +1 .score | {#} point*
    limit: 5
  - { action: finish, status: success, summary: Read the top of the front page. }
