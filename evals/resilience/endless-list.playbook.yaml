version: 2
source: scripted
steps:
  - {
      action: collect,
      headers: { entry: Entry, result: Result },
      scroll: true,
      where: { result: Turned away },
      limit: 3,
    }
  - { action: finish, status: success, summary: Found three. }
