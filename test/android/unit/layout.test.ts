// `dumpsys window` in the forms of several versions, after WindowState's and DisplayContent's source.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLayout, withPolicy } from '../../../adapters/android/screen/layout.ts';
import { parsePanels } from '../../../adapters/android/screen/panel.ts';
import { isHung, windowsOf } from '../../../adapters/android/screen/screen.ts';
import { windowOf } from '../../unit/support.ts';

const ANDROID_8 = {
  windows: `WINDOW MANAGER WINDOWS (dumpsys window windows)
  Window #0 Window{41 u0 StatusBar}:
    mDisplayId=0 stackId=0 mSession=Session{9d 1400:u0a10030} mClient=android.os.BinderProxy@1
    mOwnerUid=10030 mShowToOwnerOnly=false package=com.android.systemui appop=NONE
    mAttrs=WM.LayoutParams{(0,0)(fillx48) gr=#30 sim=#10 ty=2000 fl=#81840048 fmt=-3}
    mFrame=[0,0][1280,48] last=[0,0][1280,48]
    isVisible=true
  Window #1 Window{7be u0 com.bank/com.bank.ui.PinActivity}:
    mDisplayId=0 stackId=1 mSession=Session{3c 5120:u0a10088} mClient=android.os.BinderProxy@2
    mOwnerUid=10088 mShowToOwnerOnly=true package=com.bank appop=NONE
    mAttrs=WM.LayoutParams{(0,0)(fillxfill) sim=#20 ty=1 fl=#81812100 pfl=0x20000}
    mFrame=[0,0][1280,800] last=[0,0][1280,800]
    isVisible=true

  mCurrentFocus=Window{7be u0 com.bank/com.bank.ui.PinActivity}
  mRotation=0 mAltOrientation=false
`,
  displays: '  Display: mDisplayId=0\n    init=1280x800 213dpi cur=1280x800 app=1280x736 rng=800x703-1280x1183\n',
};

const block = (id: string, app: string, type: string, frame: string, more = 'isVisible=true', display = 0): string =>
  `  Window #9 Window{${id} u0 ${app}/${app}.Main}:
    mDisplayId=${display} rootTaskId=7 mSession=Session{1f 77:u0a1} mClient=android.os.BinderProxy@3
    mOwnerUid=10001 showForAllUsers=false package=${app} appop=NONE
    mAttrs={(0,0)(fillxfill) sim={adjust=pan} ty=${type} fmt=TRANSLUCENT
      fl=DIM_BEHIND HARDWARE_ACCELERATED
      pfl=SECURE_LOOKALIKE}
    mFullConfiguration={1.0 winConfig={ mRotation=ROTATION_0}}
    Frames: parent=[0,0][9,9] display=[0,0][9,9] frame=${frame} last=[0,0][9,9] insetsChanged=false
    ${more}\n`;

const FULL = '[0,0][2400,1080]';
const displays = (focus: string): string => `  Display: mDisplayId=2
    init=720x480 cur=720x480 app=720x480
  mCurrentFocus=null
    mRotation=0 mDeferredRotationPauseCount=0
  Display: mDisplayId=0 (organized)
    init=1080x2400 420dpi cur=2400x1080 app=2400x1080
  overrideConfig={winConfig={ mDisplayRotation=ROTATION_270 mRotation=ROTATION_270}}
  mCurrentFocus=${focus}
    mRotation=3 mDeferredRotationPauseCount=0\n`;

const windowsIn = (blocks: string[], focus: string, sdk = 35) =>
  windowsOf('android:x', parseLayout(blocks.join(''), displays(focus)) ?? expect.unreachable(), sdk);

test('Android 8, on a tablet that is wide at rotation 0, with a secure window', () => {
  const layout = parseLayout(ANDROID_8.windows, ANDROID_8.displays) ?? expect.unreachable();
  expect(windowsOf('android:x', layout, 26)).toMatchObject([
    {
      ...{ id: '7be', app: 'com.bank', pid: 5120, title: 'PinActivity', rotation: 0 },
      size: { width: 1280, height: 800 },
      whyNotCaptured: expect.stringContaining('FLAG_SECURE'),
    },
  ]);
});

test("another app's dialog is modal over the game, and what is hidden or on another display is not listed", () => {
  const blocks = [
    block('c0', 'com.cast', 'BASE_APPLICATION', FULL, 'isVisible=true', 2),
    block('c1', 'com.video', 'BASE_APPLICATION', '[2000,800][2400,1080]'),
    block('a1', 'com.permissions', 'BASE_APPLICATION', '[800,300][1600,800]'),
    block('a2', 'com.game', 'BASE_APPLICATION', FULL),
    block('a3', 'com.launcher', 'BASE_APPLICATION', FULL, 'isVisible=false'),
    block('a4', 'com.wallpaper', 'WALLPAPER', FULL),
  ];
  expect(windowsIn(blocks, 'Window{a1 u0 com.permissions/com.permissions.Main}')).toMatchObject([
    { app: 'com.permissions', focused: true, modal: true, owner: 'a2', rotation: 270, whyNotCaptured: undefined },
    { app: 'com.game', focused: false, modal: false, size: { width: 2400, height: 1080 } },
  ]);
});

test('the halves of a split screen do not block each other, and a screen with no window is still there', () => {
  const halves = [block('a1', 'com.a', '1', '[0,0][1200,1080]'), block('a2', 'com.b', '1', '[1200,0][2400,1080]')];
  expect(windowsIn(halves, 'Window{a1 u0 x}')).toMatchObject([{ modal: false }, { modal: false }]);
  expect(windowsIn([], 'null')).toMatchObject([{ id: 'screen', focused: true }]);
});

test.each(['null', 'Window{a1 u0 x}'])(
  "a splash screen stands in for its app's window, with the focus on %s",
  (focus) => {
    const blocks = [block('s1', 'com.game', 'APPLICATION_STARTING', FULL), block('a1', 'com.game', '1', FULL)];
    expect(windowsIn(blocks, focus)).toMatchObject([
      { id: 's1', app: 'com.game', pid: undefined, isPlaceholder: true },
    ]);
  },
);

test('an app that asks for a permission over its splash screen has a window, so its launch ends', () => {
  const blocks = [
    block('p1', 'com.ask', '1', FULL),
    block('s1', 'com.game', '3', FULL),
    block('a1', 'com.game', '1', FULL),
  ];
  expect(windowsIn(blocks, 'Window{p1 u0 x}').map(({ id, owner }) => `${id} ${owner}`)).toEqual([
    'p1 s1',
    's1 a1',
    'a1 undefined',
  ]);
});

test('before Android 12, a dialog over a secure window cannot be captured either', () => {
  const secure = block('a2', 'com.bank', '1', FULL).replace('DIM_BEHIND', 'SECURE');
  const dialogOn = (sdk: number) => windowsIn([block('a1', 'com.bank', '2', FULL), secure], 'Window{a1 u0 x}', sdk)[0];
  expect([dialogOn(30)?.whyNotCaptured, dialogOn(31)?.whyNotCaptured]).toEqual([
    expect.stringContaining('FLAG_SECURE'),
    undefined,
  ]);
});

test.each([
  ['mAwake=false', 'true', 'false', { awake: false, locked: true }],
  ['mAwake=true', 'true', 'true', { awake: true, locked: false }],
  ['', 'false', 'false', { awake: true, locked: false }],
])('the policy section, with %j, showing=%s and occluded=%s', (awake, showing, occluded, expected) => {
  const policy = `    ${awake}
    mKeyguardOccluded=false mKeyguardOccludedChanged=false
    KeyguardServiceDelegate
      showing=${showing}
      showingAndNotOccluded=true
      occluded=${occluded}\n`;
  const layout = parseLayout(ANDROID_8.windows, ANDROID_8.displays) ?? expect.unreachable();
  expect(withPolicy(layout, policy)).toMatchObject(expected);
});

test("a foldable's main display is on its active panel", () => {
  const viewport = (isActive: boolean, display: number, id: string): string =>
    `DisplayViewport{type=INTERNAL, valid=true, isActive=${isActive}, displayId=${display}, uniqueId='local:${id}', physicalPort=0}`;
  const viewports = [viewport(true, 1, '7'), viewport(false, 0, '8'), viewport(true, 0, '4619827677550801153')];
  expect(parsePanels(`  mViewports=[${viewports.join(', ')}]`)).toEqual({ count: 3, main: '4619827677550801153' });
});

test('a floating keyboard takes touches only on its parts', () => {
  const region = 'touchable region=SkRegion((300,500,900,900)(0,1000,2400,1080))\n    isVisible=true';
  expect(parseLayout(block('e', 'com.ime', 'INPUT_METHOD', FULL, region), displays('null'))?.keyboard).toEqual([
    { x: 300, y: 500, width: 600, height: 400 },
    { x: 0, y: 1000, width: 2400, height: 80 },
  ]);
});

test('output that is cut anywhere gives the true size and rotation, or nothing', () => {
  const whole = displays('null');
  fc.assert(
    fc.property(fc.nat(whole.split('\n').length), fc.nat(ANDROID_8.windows.indexOf('mRotation')), (lines, length) => {
      const layout = parseLayout(ANDROID_8.windows.slice(0, length), whole.split('\n').slice(0, lines).join('\n'));
      if (layout) expect(layout).toMatchObject({ size: { width: 2400, height: 1080 }, rotation: 270 });
    }),
    { seed: 6 },
  );
});

test("an app counts as hung while Android's dialog for it shows, and its neighbour does not", () => {
  const [game, other] = [windowOf({ app: 'com.game' }), windowOf({ app: 'com.game2' })];
  const dialog = windowOf({ app: 'android', title: 'Application Not Responding: com.game:render' });
  expect([game, dialog, other].map((window) => isHung(window, [dialog, game, other]))).toEqual([true, true, false]);
  expect(isHung(game, [game])).toBe(false);
});
