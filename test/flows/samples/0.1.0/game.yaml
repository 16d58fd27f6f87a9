# Saved by tapsight (21eb03b4ae). Once edited, it is never overwritten.
version: 1
name: game
app: game.py
steps:
  - click: Options
  - expect: Back
