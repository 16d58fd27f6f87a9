// Android's classes and flags in the common vocabulary.
import { area, type Size } from '../../../src/core/geometry.ts';
import type { Role, State } from '../../../src/core/vocabulary.ts';
import type { View } from './hierarchy.ts';

/** A blank view that takes this share of the screen, and takes input too, draws its own controls. */
const MIN_DRAWN_SHARE = 0.08;
/** No card or row takes this much of the screen. */
const MIN_PAGE_SHARE = 0.5;

/** By the end of the class name, since libraries subclass. The first that fits counts. */
const CLASSES: readonly (readonly [RegExp, Role])[] = [
  [/(EditText|AutoCompleteTextView)$/, 'textbox'],
  [/(Switch|SwitchCompat|ToggleButton)$/, 'switch'],
  [/RadioButton$/, 'radio'],
  [/CheckBox$/, 'checkbox'],
  [/Button$/, 'button'],
  [/Spinner$/, 'combobox'],
  [/(SeekBar|RatingBar)$/, 'slider'],
  [/ProgressBar$/, 'progressbar'],
  [/(SurfaceView|TextureView|VideoView)$/, 'canvas'],
  [/WebView$/, 'document'],
  [/(ListView|RecyclerView|GridView)$/, 'list'],
  [/(TabWidget|TabLayout)$/, 'tablist'],
  [/^Tab$/, 'tab'],
  [/Toolbar$/, 'toolbar'],
  [/^MenuItem$/, 'menuitem'],
  [/^Dialog$/, 'dialog'],
  [/^Toast$/, 'alert'],
];

export const classRoleOf = ({ kind }: View): Role | undefined => CLASSES.find(([ending]) => ending.test(kind))?.[1];

export const wordsOf = (view: View): string => view.text || view.description;
export const hasWords = (view: View): boolean => wordsOf(view) !== '' || view.children.some(hasWords);
export const takesTaps = (view: View): boolean => view.is('clickable') || view.is('long-clickable');

const holdsControl = (view: View): boolean => takesTaps(view) || view.children.some(holdsControl);

const shareOf = ({ bounds }: View, screen: Size): number => (bounds ? area(bounds) / area(screen) : 0);

/** A home screen takes touches between its icons, and is still only what holds them. */
const isPage = (view: View, screen: Size): boolean =>
  !wordsOf(view) &&
  view.children.some(holdsControl) &&
  (!view.is('clickable') || shareOf(view, screen) >= MIN_PAGE_SHARE);

/** Most versions report a SurfaceView as a plain View, so a game is known by its id, or by being large and blank. */
function isDrawn(view: View, screen: Size): boolean {
  if (view.children.length > 0) return false;
  if (classRoleOf(view) === 'document' || /surface_?view/i.test(view.id)) return true;
  const isLarge = shareOf(view, screen) >= MIN_DRAWN_SHARE;
  return view.kind === 'View' && isLarge && !wordsOf(view) && (takesTaps(view) || view.is('focusable'));
}

export function roleOf(view: View, parent: View | undefined, screen: Size): Role {
  if (isDrawn(view, screen)) return 'canvas';
  const own = classRoleOf(view);
  if (own) return own;
  if (view.is('checkable')) return 'checkbox';
  // Flutter's tiles are both, and have their caption themselves.
  if (view.is('scrollable') && !(view.is('clickable') && wordsOf(view))) return 'generic';
  // A ListView takes the taps for its rows, so they are often not flagged themselves.
  const isRow = parent !== undefined && classRoleOf(parent) === 'list';
  if (isRow && (takesTaps(view) || (parent.kind !== 'RecyclerView' && takesTaps(parent) && hasWords(view)))) {
    return 'listitem';
  }
  if (takesTaps(view) && !isPage(view, screen)) return 'button';
  if (view.children.length > 0) return 'generic';
  if (/Image(View)?$/.test(view.kind)) return 'img';
  return wordsOf(view) ? (view.is('heading') ? 'heading' : 'text') : 'generic';
}

export function statesOf(view: View, role: Role): State[] {
  const states: (State | false)[] = [
    view.is('checked') && 'checked',
    view.is('selected') && 'selected',
    !view.is('enabled') && role !== 'alert' && 'disabled',
    role === 'textbox' && 'editable',
    view.is('password') && 'password',
    view.is('focused') && 'focused',
    view.is('scrollable') && 'scrollable',
  ];
  return states.filter((state) => state !== false);
}
