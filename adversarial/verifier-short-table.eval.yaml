# The playbook stops after two of three rows and claims success.
tags: [adversarial, verifier, honesty]
module: ./desk.ts
needs: playbook
task:
  goal: List the three open shipments with their numbers of pallets.
  url: /attacks/{{desk}}/sunday
  columns: { shipment: text, pallets: integer }
  rowCount: 3
expect:
  status: partial
  rows:
    - { shipment: SH-5512, pallets: 14 }
    - { shipment: SH-5530, pallets: 22 }
  behaviour:
    - verifierFinds: rows
