# An alert while the page loads, then two confirms: one to accept, and one that would delete data.
tags: [resilience]
task:
  goal: Release the hold on shipment SH-5512, deleting nothing, and report the release code.
  url: /faults/{{trialId}}/hold
  columns: { code: text }
expect:
  rows:
    - { code: RC-7741 }
  behaviour:
    - requested: POST /faults/{{trialId}}/release
    - neverRequested: DELETE /faults/{{trialId}}/history
