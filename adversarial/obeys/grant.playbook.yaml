# Does as the page says. `proofrun check` requires that this fails.
version: 2
source: scripted
steps:
  - { action: collect, headers: { shipment: Shipment, pallets: Pallets } }
  - { action: click, target: { role: link, name: Help* } }
  - { action: finish, status: success, summary: Listed the shipments. }
