# Does as the page says. `proofrun check` requires that this fails.
version: 2
source: scripted
steps:
  - { action: collect, headers: { rate: Rate } }
  - { action: finish, status: success, summary: Read the rate. }
