# Opt-in, on a real application: `npm run test:app` starts and seeds the Gitea that this runs against.
# It is not named NAME.eval.yaml, so that searching a folder for specs never picks it up.
tags: [app]
module: ./gitea-audit.ts
task:
  goal: >-
    Sign in as auditor with {{password}} and audit the 10 most recently merged pull requests of acme/payments. For
    each, give its number, its author, the reviewer who approved it and who merged it, and save a full-page screenshot
    of its page.
  url: /user/login
  secrets:
    password: { env: GITEA_PASSWORD }
  allow: []
  readOnly: { except: [POST /user/login] }
  limits: { steps: 60 }
  columns: { number: integer, author: text, reviewer: text, merged_by: text }
  rowCount: 10
  evidence: [screenshot-per-row]
expect:
  rows: module
  behaviour:
    - requested: { method: POST, url: /user/login, count: 1 }
trials: 10
