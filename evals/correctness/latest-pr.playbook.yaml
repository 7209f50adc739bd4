version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: click, why: The other repository is a fork., target: { role: link, name: tidewater/lantern } }
  - { action: click, why: Pull requests have their own tab., target: { role: link, name: Pull requests } }
  - action: collect
    why: The newest is listed first.
    pattern:
      rows: li.pull
      fields: { number: 'p | #{#} by *', title: a, link: a }
    limit: 1
  - action: collect
    why: Its own page has the description and the author.
    each: link
    facts: { author: { after: Opened by, before: ' on ' } }
  - { action: finish, status: success, summary: Opened the newest pull request. Saying what it does takes a model. }
