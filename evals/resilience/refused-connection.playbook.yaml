version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Surcharges }, mayFail: true }
  - { action: finish, status: failed, reason: unreachable, summary: The server does not answer. }
