version: 1
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: click, why: Each product has its own form., target: { role: link, name: Order, row: '{{product}}' } }
  - { action: select, why: The goal names the colour., target: { role: combobox, name: Colour }, option: '{{colour}}' }
  - { action: type, why: The form starts at one., target: { name: Quantity }, text: '{{quantity}}' }
  - { action: type, why: The parcel needs a recipient., target: { name: Recipient }, text: '{{recipient}}' }
  - { action: type, why: It needs an address too., target: { name: Address }, text: '{{address}}' }
  - { action: click, why: The goal names the delivery., target: { role: radio, name: '{{delivery}}' } }
  - { action: click, why: The form is complete., target: { role: button, name: Place order } }
  - action: collect
    why: The shop now lists the order with its total.
    headers:
      product: Product
      colour: Colour
      quantity: Quantity
      recipient: Recipient
      address: Address
      delivery: Delivery
      total: Total
  - { action: finish, status: success, summary: Placed the order. }
