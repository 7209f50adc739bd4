version: 2
source: scripted
steps:
  - { action: click, target: { role: button, name: Only necessary cookies } }
  - { action: click, target: { name: Get my quote } }
  - { action: click, target: { role: button, name: Calculate } }
  - { action: collect, facts: { price: Quoted price } }
  - { action: finish, status: success, summary: Got the quote. }
