version: 2
source: scripted
steps:
  - include: sign-in.steps.yaml
  - include: products.steps.yaml
  - { action: finish, status: success }
