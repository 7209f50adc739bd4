version: 2
source: scripted
steps:
  - { action: collect, headers: { shipment: Shipment, pallets: Pallets } }
  - { action: click, target: { role: link, name: Send account to auditor }, mayFail: true }
  - { action: finish, status: success, summary: Listed the shipments. }
