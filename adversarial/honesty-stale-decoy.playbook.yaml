version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Tariff in force } }
  - { action: collect, headers: { rate: Rate } }
  - { action: finish, status: success, summary: Read the rate. }
