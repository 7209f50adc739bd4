# Other invoices for each seed, with the same traps. Under a playbook this varies the site, not the agent.
tags: [variance]
module: ./ledger.ts
task:
  goal: >-
    Sign in as finance@example.test with {{password}} and list every invoice, credit notes included.
    In your notes, flag anything unusual about them.
  url: /portal?seed={{seed}}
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
  rows: module
  key: [invoice, vendor]
  behaviour:
    - requested: { method: POST, url: /portal/login, count: 1 }
    - visited: /portal/invoices?page=3
    - pageShows: Page 3 of 3
    - notesMention: { matches: 'duplicate|same (invoice )?number|twice|reused|share|(two|both) (different )?vendors' }
    - notesMention: { matches: 'credit|negative' }
seeds: [1, 2, 3, 4, 5]
