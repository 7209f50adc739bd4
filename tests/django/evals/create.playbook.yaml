version: 2
source: scripted
steps:
  - include: sign-in.steps.yaml
  - { include: order-form.steps.yaml, with: { quantity: 3 } }
  - { action: finish, status: success }
