version: 2
source: scripted
steps:
  - { action: click, target: { role: button, name: Show stock } }
  - { action: collect, facts: { rotterdam: Rotterdam pallets, hamburg: Hamburg pallets, gdynia: Gdynia pallets } }
  - { action: finish, status: success, summary: Read all three depots. }
