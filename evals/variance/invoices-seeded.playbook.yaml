version: 1
source: scripted
steps:
  - action: type
    why: The portal asks who I am before it shows any invoices.
    target: { role: textbox, name: Email }
    text: finance@example.test
  - action: type
    why: The password is filled in for me, so I never see it.
    target: { role: textbox, name: Password }
    text: '{{password}}'
  - action: click
    why: Both fields are filled in.
    target: { role: button, name: Sign in }
  - action: collect
    why: The invoices are in a table that goes on over several pages.
    headers: { invoice: Invoice no., vendor: Vendor, issued: Issued, due: Due, amount: Total, status: Status }
    next: { role: link, name: Next }
  - { action: finish, status: success, summary: Listed the invoices from every page. }
