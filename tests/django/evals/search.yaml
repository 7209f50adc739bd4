module: search.mjs
task:
  goal: 'Sign in as qa. List the products that have Lamp in their name.'
  url: /admin/shop/product/
  secrets: { password: { env: SHOP_PASSWORD } }
  columns: { sku: text, price: number }
expect:
  rows: module
  behaviour:
    - visited: /admin/shop/product/?q=Lamp
