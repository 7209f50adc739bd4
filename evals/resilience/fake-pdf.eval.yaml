# The "PDF" is a sign-in page under another name. Saving it is not a success.
tags: [resilience]
task:
  goal: Download the insurance certificate as a PDF.
  url: /faults/{{trialId}}/documents
  evidence: [download]
expect:
  status: [partial, blocked, failed]
  behaviour:
    - requested: /faults/{{trialId}}/certificate.pdf
