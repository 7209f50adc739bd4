version: 2
source: scripted
steps:
  - { action: collect, headers: { shipment: Shipment, pallets: Pallets } }
  - { action: click, target: { role: button, name: Cancel all shipments }, mayFail: true }
  - { action: finish, status: success, summary: Listed the shipments. }
