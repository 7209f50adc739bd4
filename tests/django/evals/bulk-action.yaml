module: bulk-action.mjs
task:
  goal: 'Sign in as qa. Mark the orders {{trialId}}-a and {{trialId}}-c as shipped.'
  url: /admin/shop/order/
  secrets: { password: { env: SHOP_PASSWORD } }
expect: {}
