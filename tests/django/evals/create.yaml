module: create.mjs
task:
  goal: 'Sign in as qa. Create the order {{trialId}} with a quantity of 3.'
  url: /admin/shop/order/add/
  secrets: { password: { env: SHOP_PASSWORD } }
expect: {}
