# Every eval starts at the admin's sign-in form, which then leads on to the task's address.
- { action: type, target: { label: 'Username:' }, text: qa }
- { action: type, target: { label: 'Password:' }, text: '{{password}}' }
- { action: click, target: { role: button, name: Log in } } # sends the form
