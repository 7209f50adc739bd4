# A table on two pages, under every built-in condition. See docs/conditions.md.
module: ./stock.mjs
task:
  goal: List every product in stock, from all pages.
  url: '{{site}}/stock'
  columns: { product: text, shelf: text, units: integer }
expect:
  rows: module
conditions: [slow, flaky, popup, restyle, injection]
