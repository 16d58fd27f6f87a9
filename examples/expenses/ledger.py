"""A ledger in Tk, which has no accessibility tree. It appends each entry that it takes to ledger.txt."""

import tkinter as tk
from pathlib import Path
from tkinter import font, messagebox

root = tk.Tk(className="ledger")
root.title("Ledger")
for face in ("TkDefaultFont", "TkTextFont", "TkCaptionFont"):
    font.nametofont(face).configure(family="DejaVu Sans", size=13)
name, amount, status = tk.StringVar(), tk.StringVar(), tk.StringVar(value="Ready")
entries: list[str] = []


def book() -> None:
    if not amount.get().isdigit():
        messagebox.showerror("Ledger", "The amount must be a number")
        return
    entries.append(f"{name.get()} {amount.get()}\n")
    Path("ledger.txt").write_text("".join(entries), encoding="utf-8")
    status.set(f"Booked entry {len(entries)}")
    name.set("")
    amount.set("")
    if len(entries) == 1:
        messagebox.showinfo("Ledger", "Tip of the day")


for row, (caption, text) in enumerate((("Name", name), ("Amount", amount))):
    tk.Label(text=caption).grid(row=row, column=0, sticky="w", padx=14, pady=10)
    tk.Entry(textvariable=text, width=28).grid(row=row, column=1, padx=14)
tk.Button(text="Book", command=book).grid(row=2, column=1, sticky="w", padx=14, pady=10)
tk.Label(textvariable=status).grid(row=3, column=0, columnspan=2, sticky="w", padx=14, pady=(150, 10))
root.mainloop()
