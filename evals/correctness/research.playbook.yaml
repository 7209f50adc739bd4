version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: click, why: The company's own results come first., target: { role: link, name: NVIDIA } }
  - action: collect
    why: The year's end is in the opening sentence, and revenue is in the table.
    facts:
      company: { role: heading }
      year_end: { after: fiscal year ended, before: ', as reported' }
      reported_revenue: { row: Revenue, column: Fiscal*, after: $ }
  - { action: navigate, why: The second source is another site., url: '{{other}}/almanac' }
  - { action: click, why: It has an article on the company., target: { role: link, name: NVIDIA } }
  - action: collect
    why: The box of facts completes the same row.
    facts:
      founded: Founded
      headquarters: Headquarters
      almanac_revenue: { after: Revenue US$, before: million }
    join: last
  - action: collect
    why: Code compares the two figures.
    formulas: { sources_agree: reported_revenue == almanac_revenue }
  - { action: finish, status: success, summary: Read both sources and compared their revenue. }
