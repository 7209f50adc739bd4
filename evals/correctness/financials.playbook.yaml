version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: click, why: I start with the first company., target: { role: link, name: Apple } }
  - &latest-year
    action: collect
    why: The first FY column is the latest completed year. The TTM column is not a fiscal year.
    facts:
      company: { role: heading }
      year_end: { row: Period ended, column: FY*, nth: 1 }
      revenue: { row: Revenue, column: FY*, nth: 1 }
      net_income: { row: Net income, column: FY*, nth: 1 }
      diluted_eps: { row: EPS (diluted), column: FY*, nth: 1 }
    formulas: { net_margin: 'round(net_income / revenue * 100, 1)' }
  - { action: back, why: The other company is in the same list. }
  - { action: click, why: Now the second company., target: { role: link, name: Microsoft } }
  - *latest-year
  - { action: finish, status: success, summary: Read both companies' latest completed fiscal year. }
