# For each claim: read its receipt's amount in LibreOffice Calc, book it in a ledger that has no accessibility tree, and
# request the refund on a web page. Run it in this folder:
#
#   tapsight flow run expenses.yaml --each claims.xlsx --keep-going --collect refunds.csv --report report.html
version: 1
name: Book and refund expenses
app: ledger
timeout: 30000
inputs: [employee, receipt]

start:
  - launch: env
    args: [SAL_USE_VCLPLUGIN=gtk3, soffice, --norestore, --nologo, --nolockcheck, receipts.xlsx]
    private: true
    timeout: 90000
  - wait: { role: cell, text: B2 }
    app: soffice
  - open: refunds.html
    device: browser
    private: true
  - launch: /usr/bin/python3
    args: [ledger.py]
    private: true

handlers:
  - when: Tip of the day
    steps:
      - click: OK

steps:
  - read: { role: cell, text: "B${receipt}" }
    app: soffice
    as: amount

  - fill: { near: Name }
    value: ${employee}
  - fill: { near: Amount }
    value: ${amount}
  - click: Book
  - expect: { regex: '^Booked entry ?\d+$' }
    new: true
    timeout: 5000

  - flow: refund.yaml
