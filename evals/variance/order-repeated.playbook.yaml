version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - action: click
    why: Three notebooks look alike, and this is the one asked for.
    target: { role: link, name: Order, row: A5 dotted notebook }
  - { action: select, why: The goal names the colour., target: { role: combobox, name: Colour }, option: Forest green }
  - { action: type, why: The form starts at one., target: { name: Quantity }, text: '3' }
  - { action: type, why: The parcel needs a recipient., target: { name: Recipient }, text: Front desk }
  - { action: type, why: It needs an address too., target: { name: Address }, text: '12 Sample Street, Exampleton' }
  - { action: click, why: Standard delivery is the default., target: { role: radio, name: Express } }
  - { action: click, why: The form is complete., target: { role: button, name: Place order } }
  - { action: finish, status: success, summary: Placed the order. }
