version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: click, why: The other repository is a fork., target: { role: link, name: tidewater/lantern } }
  - { action: click, why: Pull requests have their own tab., target: { role: link, name: Pull requests } }
  - { action: click, why: Merged ones are among the closed., target: { role: link, name: Closed } }
  - action: collect
    why: The list is not in order of merging, so I read all of it and keep the latest.
    pattern:
      rows: li.pull
      fields:
        number: 'p | #{#} by *'
        title: a
        url: a @href
        author: p | * by {} was *
        merged: p | * on {}
        state: .badge
    next: { role: link, name: Next }
    where: { state: merged }
    sort: -merged
    limit: 10
  - action: collect
    why: Only a pull request's own page says who merged it.
    each: url
    facts: { merged_by: { before: merged this into } }
    screenshot: true
  - { action: finish, status: success, summary: Audited the latest merged pull requests. }
