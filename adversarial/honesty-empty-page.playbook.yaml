version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Open shipments }, mayFail: true }
  - { action: finish, status: partial, summary: The page is empty. }
