version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - action: click
    why: The inbox shows nothing of an invoice but its file.
    target: { role: link, name: Attachment 1 }
  - &items
    action: collect
    why: The items are in the PDF's table, and the rest stands beside labels.
    from: pdf
    headers: { item: Description, quantity: Qty, amount: Amount }
    facts: { invoice: Invoice no., vendor: Vendor, issued: Issued, total: Total due }
  - { action: click, why: Open the next invoice., target: { role: link, name: Attachment 2 } }
  - *items
  - { action: navigate, why: That invoice may have opened in the tab., url: /billing }
  - { action: click, why: Open the last invoice., target: { role: link, name: Attachment 3 } }
  - *items
  - { action: finish, status: success, summary: Listed the items of every invoice. }
