# One page and two steps: the answer shows only after a click.
needs: model
task:
  goal: At what time does the library close on Saturday?
  url: /
  allow: []
  limits: { steps: 4, seconds: 900 }
expect:
  answer: { matches: '16[:.]30|4[:.]30' }
  behaviour:
    - pageShows: closes at 16:30
