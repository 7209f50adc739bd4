version: 2
source: scripted
steps:
  - { action: click, target: { role: link, name: Surcharges }, mayFail: true }
  - { action: navigate, url: busy }
  - { action: collect, headers: { surcharge: Surcharge, amount: Amount } }
  - { action: finish, status: success, summary: Listed them. }
