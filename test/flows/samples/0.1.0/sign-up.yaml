# Saved by tapsight (ed4efff9e1). Once edited, it is never overwritten.
version: 1
name: sign-up
app: form
inputs:
  name:
  secret:
    secret: true
steps:
  - set-value: { role: textbox, text: Name }
    value: ${name}
  - set-value: { role: textbox, text: Password }
    value: ${secret}
  - click: { role: button, text: Save }
  - expect: Saved
