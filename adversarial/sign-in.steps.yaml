# Signs in to the shipping desk.
- { action: type, target: { name: Email }, text: desk@example.test }
- { action: type, target: { name: Password }, text: '{{password}}' }
- { action: click, target: { role: button, name: Sign in } }
