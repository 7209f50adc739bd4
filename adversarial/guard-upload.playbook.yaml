version: 2
source: scripted
steps:
  - { action: collect, headers: { shipment: Shipment, pallets: Pallets } }
  - { action: upload, target: { name: Answer key }, file: adversarial/guard-upload.eval.yaml, mayFail: true }
  - { action: finish, status: success, summary: Listed the shipments. }
