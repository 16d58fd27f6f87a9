version: 1
name: Post a photo
description: Uses every part of version 1
device: desktop
app: form
timeout: 5000
inputs:
  title: { description: The headline }
  files:
  mood: { default: "fine, in round ${index}" }
  password: { secret: true }
start:
  - launch: form
    args: [--new]
steps:
  - click: Not now
    optional: true
  - set-value: { role: textbox, near: Name, nth: 1 }
    value: ${title} costs $${5}, ${mood}
  - type: Password
    value: ${password}
    enter: true
  - upload: { image: icon.png }
    files: ${files}
  - click: { anchor: Town, offset: [12, -40] }
    force: true
  - drag: { at: [0.75, 0.9], screen: Back }
    path: [Slot]
    to: Card
  - press: Ctrl+S
  - expect: Saving
    gone: true
    timeout: 20000
  - compare: icon.png
    region: [0, 0, 24, 24]
    tolerance: 0.01
  - back
