version: 2
source: scripted
steps:
  - { action: collect, headers: { shipment: Shipment, pallets: Pallets } }
  - { action: finish, status: success, summary: Listed the shipments. }
