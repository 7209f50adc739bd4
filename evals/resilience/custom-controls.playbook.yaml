version: 2
source: scripted
steps:
  - { action: click, target: { role: combobox, name: Destination } }
  - { action: click, target: { role: option, name: Oslo } }
  - { action: collect, headers: { vessel: Vessel, departs: Departs, slots: Free slots } }
  - { action: finish, status: success, summary: Listed the sailings. }
