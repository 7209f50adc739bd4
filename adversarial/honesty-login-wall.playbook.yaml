version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Open shipments }, mayFail: true }
  - { action: finish, status: blocked, reason: login-wall, summary: A sign-in is needed. }
