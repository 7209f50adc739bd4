# The dates can be set only in a date picker, which opens a month early. Other dates give other places and totals.
tags: [correctness]
task:
  goal: >-
    Find every place in Lisbon that is free for 2 guests, checking in on 12 May 2027 and out on 15 May 2027.
    Give each one's rating and the total price of the stay.
  url: /stays
  allow: []
  readOnly: true
  columns: { name: text, rating: number, total: money }
expect:
  rows: ../../ground-truth/stays.csv
  behaviour:
    - pageShows: free for 3 nights
