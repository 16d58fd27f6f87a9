// The app that `self-check` drives on macOS, in JavaScript for Automation, which every Mac can run.
// src/commands/tooling/trials.ts says what it must show and print. Cocoa counts from the bottom left.
const SCRIPT = `
ObjC.import('Cocoa');
const app = $.NSApplication.sharedApplication;
const out = $.NSFileHandle.fileHandleWithStandardOutput;
const print = (line) => out.writeData($(line + '\\n').dataUsingEncoding($.NSUTF8StringEncoding));
const on = (implementation) => ({ types: ['void', ['id']], implementation });
const yes = (...parameters) => ({ types: ['bool', parameters], implementation: () => true });
let [typed, named] = ['', ''];

ObjC.registerSubclass({
  name: 'SpecimenCanvas',
  superclass: 'NSView',
  methods: {
    acceptsFirstResponder: yes(),
    'acceptsFirstMouse:': yes('id'),
    'mouseDown:': on((event) => {
      const { x, y } = event.locationInWindow;
      const isHit = x >= 160 && x < 360 && y >= 82 && y < 138;
      print('tap ' + (isHit ? caption.stringValue.js : 'nothing'));
      if (isHit) caption.stringValue = caption.stringValue.js === 'Play' ? 'Stop' : 'Play';
      window.makeFirstResponder(canvas);
    }),
    'keyDown:': on((event) => {
      typed += event.characters.js;
      print('down ' + event.charactersIgnoringModifiers.js + '\\ntyped ' + typed);
    }),
    'keyUp:': on((event) => print('up ' + event.charactersIgnoringModifiers.js)),
    'scrollWheel:': on((event) => print('wheel ' + (event.deltaY < 0 ? 'down' : 'up'))),
  },
});
ObjC.registerSubclass({
  name: 'SpecimenTarget',
  superclass: 'NSObject',
  methods: {
    'save:': on(() => print('save')),
    'agree:': on((box) => print('agree ' + (Number(box.state) === 1))),
    'tick:': on(() => {
      if (named !== name.stringValue.js) print('name ' + (named = name.stringValue.js));
    }),
    'windowWillClose:': on(() => app.terminate(null)),
  },
});

const [TITLED_CLOSABLE_MINIATURIZABLE, BUFFERED, CUSTOM_BOX, REGULAR_APP] = [7, 2, 4, 0];
app.setActivationPolicy(REGULAR_APP);
const target = $.SpecimenTarget.alloc.init;
const window = $.NSWindow.alloc.initWithContentRectStyleMaskBackingDefer(
  $.NSMakeRect(80, 200, 520, 340), TITLED_CLOSABLE_MINIATURIZABLE, BUFFERED, false);
function add(view, x, y, width, height) {
  view.frame = $.NSMakeRect(x, y, width, height);
  window.contentView.addSubview(view);
  return view;
}
function plate(red, green, blue) {
  const box = $.NSBox.alloc.init;
  box.boxType = CUSTOM_BOX;
  box.fillColor = $.NSColor.colorWithSRGBRedGreenBlueAlpha(red, green, blue, 1);
  return box;
}

add($.NSTextField.labelWithString('Name'), 20, 300, 70, 20);
const name = add($.NSTextField.alloc.init, 100, 298, 240, 24);
add($.NSTextField.labelWithString('Secret'), 20, 264, 70, 20);
add($.NSSecureTextField.alloc.init, 100, 262, 240, 24).stringValue = 'swordfish';
add($.NSButton.checkboxWithTitleTargetAction('Agree', target, 'agree:'), 20, 220, 100, 24);
add($.NSButton.buttonWithTitleTargetAction('Save', target, 'save:'), 240, 216, 100, 32);
add(plate(0.12, 0.16, 0.2), 20, 20, 480, 180);
add(plate(0.17, 0.42, 0.77), 160, 82, 200, 56);
const caption = add($.NSTextField.labelWithString('Play'), 230, 95, 80, 30);
caption.font = $.NSFont.boldSystemFontOfSize(24);
caption.textColor = $.NSColor.whiteColor;
const canvas = add($.SpecimenCanvas.alloc.init, 20, 20, 480, 180);

// A value that is set through accessibility raises no notice.
$.NSTimer.scheduledTimerWithTimeIntervalTargetSelectorUserInfoRepeats(0.05, target, 'tick:', $(), true);
window.title = 'Specimen';
window.delegate = target;
window.makeKeyAndOrderFront(null);
app.activateIgnoringOtherApps(true);
app.run;
`;

export const specimen = { program: '/usr/bin/osascript', args: ['-l', 'JavaScript', '-e', `(() => {${SCRIPT}})()`] };
