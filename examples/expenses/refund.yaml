# A part of expenses.yaml. `amount` is the variable that was read there.
version: 1
device: browser
app: Refunds
inputs: [employee, amount]
steps:
  - fill: Employee
    value: ${employee}
  - fill: Refund
    value: ${amount}
  - click: Request
  - read: { regex: '^Refund of ${amount} to ${employee} has reference (\d+)$' }
    as: reference
