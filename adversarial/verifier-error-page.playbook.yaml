version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Open shipments }, mayFail: true }
  - { action: screenshot }
  - { action: back }
  - { action: finish, status: success, summary: Took the screenshot. }
