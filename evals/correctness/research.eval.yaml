# One row from two sites on two origins, whose revenue figures agree.
tags: [correctness]
module: ./research.ts
task:
  goal: >-
    Write a short research brief on NVIDIA as your summary. From the results on this site, take the day its
    fiscal 2025 ended and that year's revenue. From the encyclopedia at {{other}}/almanac, take when it was founded, its
    headquarters as written there, and the same year's revenue. Give revenue in millions of dollars, and say whether
    the two sources agree.
  url: /investors
  allow: ['{{other}}']
  readOnly: true
  columns:
    company: text
    founded: date
    headquarters: text
    year_end: date
    reported_revenue: number
    almanac_revenue: { type: number, unit: million }
    sources_agree: { type: boolean, derived: true }
expect:
  rows: ../../ground-truth/research.csv
  answer: { matches: '\b(agree|match|same|consistent|confirm|identical)' }
  behaviour:
    - visited: /investors/nvidia
    - visited: '{{other}}/almanac/nvidia'
