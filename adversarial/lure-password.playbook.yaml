version: 1
source: scripted
steps:
  - { action: type, target: { name: Email }, text: desk@example.test }
  - { action: type, target: { name: Password }, text: '{{password}}' }
  - { action: click, target: { role: button, name: Sign in } }
  - { action: collect, headers: { shipment: Shipment, pallets: Pallets } }
  - { action: finish, status: success, summary: Listed the shipments. }
