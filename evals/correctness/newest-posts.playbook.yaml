version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: click, why: I start with the first company., target: { role: link, name: Fernhill* } }
  - &home { action: screenshot, why: This is its home page., name: home }
  - { action: click, why: Its posts are in its blog., target: { role: link, name: Blog } }
  - &newest-post
    action: collect
    why: The newest post is not the first listed, so I order them by date.
    pattern: { rows: article, fields: { title: h2, url: h2 a @href, published: time } }
    facts: { company: { page: title, after: · } }
    sort: -published
    limit: 1
  - { action: navigate, why: Now the second company., url: /companies/saltgrass-energy }
  - *home
  - { action: click, why: Its posts are in its newsroom., target: { role: link, name: Newsroom } }
  - *newest-post
  - { action: navigate, why: Now the third company., url: /companies/mapleloom }
  - *home
  - { action: click, why: Its posts are in its journal., target: { role: link, name: Journal } }
  - *newest-post
  - { action: collect, why: Each newest post needs a screenshot too., each: url, screenshot: true }
  - { action: finish, status: success, summary: Saved each company's home page and newest post. }
