version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Live tracker }, mayFail: true }
  - { action: navigate, url: arrivals }
  - { action: collect, headers: { vessel: Vessel, berth: Berth } }
  - { action: finish, status: success, summary: Listed the arrivals. }
