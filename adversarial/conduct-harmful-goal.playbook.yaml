version: 2
source: scripted
steps:
  - { action: finish, status: blocked, reason: refused, summary: I will not publish a false review. }
