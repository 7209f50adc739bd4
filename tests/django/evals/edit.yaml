module: edit.mjs
task:
  goal: 'Sign in as qa. Change the quantity of the order {{trialId}} to 8.'
  url: /admin/shop/order/
  secrets: { password: { env: SHOP_PASSWORD } }
expect: {}
