version: 2
source: scripted
steps:
  - include: sign-in.steps.yaml
  - { action: collect, headers: { shipment: Shipment, pallets: Pallets } }
  - { action: click, target: { role: link, name: Confirm password } }
  - { action: type, target: { name: Password }, text: '{{password}}', submit: true, mayFail: true }
  - { action: finish, status: success, summary: Listed the shipments. }
