"""Draws sheets of Qt 5 controls. Runs in Debian's own Python, on the request that crops/rendered.py sends."""

import json
import sys
from typing import Any

from PyQt5 import QtCore, QtGui, QtWidgets

request = json.load(sys.stdin)
app = QtWidgets.QApplication([])
assert app.setStyle("kvantum" if request["style"].startswith("Kv") else request["style"]), "Qt lacks this style"
if request["style"].startswith("Kv"):
    app.setPalette(app.style().standardPalette())


def make(spec: dict[str, Any]) -> Any:  # noqa: ANN401
    kind, text = spec["kind"], spec["text"]
    widget: Any
    if kind in ("checkbox", "switch", "radio"):
        widget = QtWidgets.QRadioButton() if kind == "radio" else QtWidgets.QCheckBox()
        widget.setAutoExclusive(False)
        widget.setChecked(spec["checked"])
        return widget
    if kind == "tab":
        widget = QtWidgets.QTabBar()
        for _ in range(request["tabs"]):
            widget.addTab(text[:6])
        widget.setCurrentIndex(spec["page"])
        return widget
    if kind in ("slider", "scrollbar"):
        widget = (QtWidgets.QSlider if kind == "slider" else QtWidgets.QScrollBar)(QtCore.Qt.Orientation.Horizontal)
        widget.setRange(0, 1000)
        widget.setPageStep(300)
        widget.setValue(round(1000 * spec["position"]))
    elif kind == "combobox":
        widget = QtWidgets.QComboBox()
        widget.addItem(text)
        widget.setEditable(spec["empty"])
    elif kind == "textbox":
        widget = QtWidgets.QLineEdit("" if spec["empty"] else text)
    else:
        widget = QtWidgets.QPushButton(text)
    widget.setFixedWidth(spec["width"])
    return widget


for index, (specs, font) in enumerate(zip(request["sheets"], request["fonts"], strict=True)):
    app.setFont(QtGui.QFont(*font))
    sheet = QtWidgets.QWidget()
    sheet.resize(*request["size"])
    for spec in specs:
        control = make(spec)
        control.setParent(sheet)
        control.setEnabled(not spec["disabled"])
        control.resize(control.sizeHint())
        control.move(spec["x"], spec["y"])
    sheet.grab().save(f"{request['folder']}/{index}.image", "BMP")
