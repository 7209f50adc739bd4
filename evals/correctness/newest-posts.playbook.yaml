version: 1
source: scripted
steps:
  - action: collect
    why: Each company in the portfolio links to its home page.
    pattern: { rows: li.card, fields: { company: a, home: a } }
  - { action: collect, why: Each home page needs a screenshot., each: home, screenshot: true }
  - { action: navigate, why: Now the first company's posts., url: /companies/fernhill-robotics/blog }
  - &newest-post
    action: collect
    why: The newest post is not the first listed, so I order them by date.
    pattern: { rows: article, fields: { title: h2, url: h2 a @href, published: time } }
    facts: { company: { page: title, after: · } }
    sort: -published
    limit: 1
    join: company
  - { action: navigate, why: The second company's posts., url: /companies/saltgrass-energy/blog }
  - *newest-post
  - { action: navigate, why: The third company's posts., url: /companies/mapleloom/blog }
  - *newest-post
  - { action: collect, why: Each newest post needs a screenshot too., each: url, screenshot: true }
  - { action: finish, status: success, summary: Saved each company's home page and newest post. }
