version: 2
source: scripted
steps:
  - include: sign-in.steps.yaml
  - { include: search.steps.yaml, with: { words: '{{trialId}}' } }
  - { action: check, target: { role: checkbox, row: '{{trialId}}-a' } }
  - { action: check, target: { role: checkbox, row: '{{trialId}}-c' } }
  - { action: select, target: { role: combobox, name: 'Action:*' }, option: Mark as shipped }
  - { action: click, target: { role: button, name: Go } }
  - { action: finish, status: success }
