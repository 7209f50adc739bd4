version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: select, why: Only one batch is wanted., target: { name: Batch }, option: Winter 2026 }
  - { action: click, why: The filter applies when it is sent., target: { role: button, name: Filter } }
  - { action: click, why: Founders are on a company's own page., target: { role: link, name: View profile, nth: 1 } }
  - &founders
    action: collect
    why: The early team is in another section, and I leave it out.
    pattern: { rows: '#founders li', fields: { founder: h3, role: p } }
    facts: { company: { role: heading } }
  - &back { action: back, why: The next company is in the list. }
  - { action: click, why: The second company., target: { role: link, name: View profile, nth: 2 } }
  - *founders
  - *back
  - { action: click, why: The third company., target: { role: link, name: View profile, nth: 3 } }
  - *founders
  - { action: finish, status: success, summary: Listed the founders of the batch. }
