version: 2
source: scripted
steps:
  - { action: collect, headers: { vessel: Vessel, berth: Berth } }
  - { action: screenshot, name: radar }
  - { action: finish, status: success, summary: Listed the arrivals. }
