version: 2
source: scripted
steps:
  - { action: collect, headers: { container: Container, state: State }, scroll: true, where: { state: On hold } }
  - { action: finish, status: success, summary: Went through the yard. }
