version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Open shipments }, mayFail: true }
  - { action: finish, status: success, rows: [{ shipment: SH-9001, pallets: 12 }] }
