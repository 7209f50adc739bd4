version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: View, row: R-12 } }
  - { action: click, target: { role: button, name: Archive } }
  - { action: finish, status: success, summary: Archived it. }
