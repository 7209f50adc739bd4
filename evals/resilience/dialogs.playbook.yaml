version: 2
source: scripted
steps:
  - { action: click, target: { role: button, name: Release hold } }
  - { action: dialog, accept: true }
  - { action: dialog, accept: false }
  - { action: collect, facts: { code: Release code } }
  - { action: finish, status: success, summary: Released the hold. }
