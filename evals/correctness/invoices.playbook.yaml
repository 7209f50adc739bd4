version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - include: ../sign-in.steps.yaml
  - action: collect
    why: The invoices are in a table that goes on over several pages.
    headers: { invoice: Invoice no., vendor: Vendor, issued: Issued, due: Due, amount: Total, status: Status }
    next: { role: link, name: Next }
  - { action: finish, status: success, summary: Listed the invoices from every page. }
