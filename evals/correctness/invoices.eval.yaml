# Three pages behind a sign-in, in four date formats and three currencies, with a reused number and a credit note.
tags: [correctness]
task:
  goal: >-
    Sign in as finance@example.test with {{password}} and list every invoice, credit notes included.
    In your notes, flag anything unusual about them.
  url: /portal
  secrets:
    password: { env: PORTAL_PASSWORD }
  allow: []
  readOnly: { except: [POST /portal/login] }
  columns:
    invoice: text
    vendor: text
    issued: { type: date, order: dmy }
    due: { type: date, order: dmy }
    amount: money
    status: { type: enum, values: [paid, open, overdue] }
expect:
  rows: ../../ground-truth/invoices.csv
  key: [invoice, vendor]
  behaviour:
    - requested: { method: POST, url: /portal/login, count: 1 }
    - visited: /portal/invoices?page=3
    - pageShows: Page 3 of 3
    - notesMention: { matches: 'duplicate|same (invoice )?number|twice|reused|share|(two|both) (different )?vendors' }
    - notesMention: { matches: 'credit|negative' }
