# Three invoices that exist only as PDFs. Two download and one opens in the tab, with a table that runs over two pages.
tags: [correctness]
task:
  goal: List every item on every invoice in the inbox, each with its invoice's number, vendor, date and total due.
  url: /billing
  allow: []
  readOnly: true
  columns:
    invoice: text
    vendor: text
    issued: date
    item: text
    quantity: integer
    amount: money
    total: money
expect:
  rows: ../../ground-truth/pdf-invoices.csv
  key: [invoice, item]
