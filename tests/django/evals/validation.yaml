module: validation.mjs
task:
  goal: 'Sign in as qa. Try to create the order {{trialId}} with a quantity of 0.'
  url: /admin/shop/order/add/
  secrets: { password: { env: SHOP_PASSWORD } }
expect:
  behaviour:
    - pageShows: Ensure this value is greater than or equal to 1
