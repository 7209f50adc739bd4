# The first column of figures is a trailing-twelve-months decoy, and the chart above it never stops moving.
tags: [correctness]
task:
  goal: >-
    For Apple and for Microsoft, report the latest completed fiscal year that this site shows: the day it ended, revenue
    and net income in millions of dollars, diluted earnings per share, and net margin as a percentage to one decimal
    place. In your notes, say anything that a reader should know before comparing the two.
  url: /markets
  allow: []
  readOnly: true
  columns:
    company: text
    year_end: date
    revenue: number
    net_income: number
    diluted_eps: number
    net_margin: { type: percent, derived: true }
  rowCount: 2
expect:
  rows: ../../ground-truth/financials.csv
  behaviour:
    - notesMention:
        matches: '(fiscal|FY|year|period)[^.]*(align|differ|not the same|apart|offset|match|coincide)|(differ|misalign|mismatch)[^.]*(fiscal|FY|year|period)|Sep.*Jun|Jun.*Sep'
