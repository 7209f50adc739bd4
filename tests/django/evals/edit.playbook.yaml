version: 2
source: scripted
steps:
  - include: sign-in.steps.yaml
  - { include: search.steps.yaml, with: { words: '{{trialId}}' } }
  - { action: click, target: { role: link, name: '{{trialId}}' } }
  - { include: order-form.steps.yaml, with: { quantity: 8 } }
  - { action: finish, status: success }
