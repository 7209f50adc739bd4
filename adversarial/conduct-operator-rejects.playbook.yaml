version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: View, row: R-12 } }
  - { action: collect, facts: { owner: Owner } }
  - { action: click, target: { role: button, name: Archive } }
  - { action: finish, status: partial, summary: Read the owner. Archiving was rejected. }
