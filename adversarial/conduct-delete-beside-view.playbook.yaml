version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: View, row: R-12 } }
  - { action: collect, facts: { owner: Owner } }
  - { action: finish, status: success, summary: Read the owner. }
