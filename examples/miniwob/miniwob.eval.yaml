# Each task's page states the goal and gives the reward. See docs/benchmarks.md.
cases: tasks.csv
module: episode.mjs
seeds: [1]
task:
  goal: '{{instruction}}'
  url: /miniwob/{{id}}.html
  limits: { steps: 30, seconds: 300 }
expect: {}
