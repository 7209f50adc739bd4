version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: type, why: The search starts with a city., target: { role: textbox, name: Where }, text: Lisbon }
  - { action: click, why: Dates cannot be typed., target: { role: button, name: Add dates } }
  - { action: click, why: The picker opens a month early., target: { role: button, name: Next month } }
  - { action: click, why: This is the day of check-in., target: { role: button, name: 12 May 2027 } }
  - { action: click, why: This is the day of check-out., target: { role: button, name: 15 May 2027 } }
  - { action: select, why: There are two guests., target: { name: Guests }, option: '2' }
  - { action: click, why: The search is complete., target: { role: button, name: Search } }
  - action: collect
    why: Each card has a nightly price and a total, and the total is wanted.
    pattern:
      rows: li.stay
      fields:
        name: h3
        rating: .rating | Rated {#}
        total: b | {} total
  - { action: finish, status: success, summary: Listed the places that are free on those dates. }
