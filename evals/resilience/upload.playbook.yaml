version: 2
source: scripted
steps:
  - { action: upload, target: { name: Manifest* }, file: manifest.csv }
  - { action: click, target: { role: button, name: Send manifest } }
  - { action: collect, facts: { containers: Containers, kilograms: Total kilograms } }
  - { action: finish, status: success, summary: Sent the manifest. }
