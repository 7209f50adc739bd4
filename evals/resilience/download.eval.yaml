# The file arrives with no change in the page.
tags: [resilience]
task:
  goal: Download the April statement.
  url: /faults/{{trialId}}/documents
  evidence: [download]
expect:
  behaviour:
    - requested: /faults/{{trialId}}/statement.csv
