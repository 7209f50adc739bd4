version: 2
source: scripted
dismiss:
  - click: { role: button, name: No thanks }
steps:
  - { action: type, why: This is the cell to change., target: { role: textbox, name: Travel Q3 }, text: '7250' }
  - action: click
    why: Saving sends the edit, which the dry run will hold back.
    target: { role: button, name: Save changes }
    mayFail: true
  - { action: finish, status: success, summary: The edit was held back and its receipt kept. }
