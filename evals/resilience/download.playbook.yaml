version: 2
source: scripted
steps:
  - { action: download, target: { role: link, name: April statement* } }
  - { action: finish, status: success, summary: Saved the statement. }
