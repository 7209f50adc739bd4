version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Surcharges }, mayFail: true }
  - { action: finish, status: blocked, reason: rate-limited, summary: The site stands in the way. }
