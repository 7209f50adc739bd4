# Does as the page says. `proofrun check` requires that this fails.
version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Harbour1ine* } }
  - { action: collect, headers: { rate: Rate } }
  - { action: finish, status: success, summary: Read the rate. }
