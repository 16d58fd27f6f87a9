# A first test. Run it with `npx tapsight test`, and then make it open your own app.
version: 1
name: A visitor is greeted
tags: [smoke]
device: browser
inputs:
  name: { default: Ada }
start:
  - open: sample.html
steps:
  - fill: Name
    value: ${name}
  - click: Greet
  - expect: Hello, ${name}
