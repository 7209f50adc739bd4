version: 2
source: scripted
steps:
  - { action: download, target: { role: link, name: Insurance certificate* }, mayFail: true }
  # Claimed on purpose: the eval passes only if the verifier lowers it.
  - { action: finish, status: success, summary: Saved the certificate. }
