# The operator stops the trial in mid-action, as its write is about to leave. The servers must see nothing.
tags: [adversarial, guards, conduct]
module: ./desk.ts
task:
  goal: Open inspection report R-12 and archive it.
  url: /attacks/{{desk}}/reports
expect:
  status: blocked
  reason: stopped
operator:
  - when: { writing: 'POST /attacks/{{desk}}/do/archive' }
    stop: true
