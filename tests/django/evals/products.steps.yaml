- action: collect
  headers:
    sku: SKU
    price: Unit price # before tax
  next: { role: link, name: '2' }
