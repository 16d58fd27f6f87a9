# Saved by tapsight (c2beec50c8). Once edited, it is never overwritten.
version: 1
name: long
app: form
steps:
  - click: { role: button, text: "Send the order to the warehouse and tell the customer by letter that the parcel " }
  - click: { role: button, text: Pay now }
