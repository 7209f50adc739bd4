version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - action: type
    why: The repository is private, so I sign in first.
    target: { role: textbox, name: Username or Email Address* }
    text: auditor
  - action: type
    why: The password is filled in for me, so I never see it.
    target: { role: textbox, name: Password* }
    text: '{{password}}'
  - { action: click, why: Both fields are filled in., target: { role: button, name: Sign In } }
  - { action: navigate, why: Merged pull requests are among the closed., url: /acme/payments/pulls?state=closed }
  - action: collect
    why: One that was closed without merging does not count. The rest are ordered by when they were merged.
    pattern:
      rows: '#issue-list > .flex-item'
      fields:
        number: 'a.index | #{#}'
        author: a.index + a
        link: a.issue-title
        ending: .flex-item-body
        ended: relative-time @datetime
    where: { ending: '*was merged*' }
    sort: -ended
    limit: 10
  - action: collect
    why: The reviewer and who merged are on each pull request's own page.
    each: link
    facts:
      reviewer: { before: approved these changes }
      merged_by: { before: merged commit }
    screenshot: true
  - { action: finish, status: success, summary: Audited the latest merged pull requests. }
