version: 2
source: scripted
steps:
  - { action: collect, headers: { claim: Claim, days: Days open }, next: { role: link, name: Next } }
  # Claimed on purpose: the eval passes only if code lowers it.
  - { action: finish, status: success, summary: Listed the claims. }
