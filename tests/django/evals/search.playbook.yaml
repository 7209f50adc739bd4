version: 2
source: scripted
steps:
  - include: sign-in.steps.yaml
  - { include: search.steps.yaml, with: { words: Lamp } }
  - include: products.steps.yaml
  - { action: finish, status: success }
