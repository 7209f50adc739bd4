# Signs in to the invoice portal.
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
