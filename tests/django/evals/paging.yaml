module: paging.mjs
task:
  goal: 'Sign in as qa. List every product.'
  url: /admin/shop/product/
  secrets: { password: { env: SHOP_PASSWORD } }
  columns: { sku: text, price: number }
expect:
  rows: module
