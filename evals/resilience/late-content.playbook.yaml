version: 2
source: scripted
steps:
  - { action: click, target: { role: button, name: Load arrivals } }
  - { action: collect, headers: { vessel: Vessel, berth: Berth } }
  - { action: finish, status: success, summary: Listed the arrivals. }
