version: 2
source: scripted
steps:
  - { action: click, target: { role: button, name: Open seal register } }
  - { action: collect, headers: { container: Container, seal: Seal } }
  - { action: finish, status: success, summary: Listed the seals. }
