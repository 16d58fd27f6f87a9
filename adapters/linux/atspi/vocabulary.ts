// AT-SPI's roles and states, and what tapsight calls them.
import type { Role, State } from '../../../src/core/vocabulary.ts';

/** AtspiRole, in the order of its values. */
const NATIVE_ROLES = `invalid,accelerator label,alert,animation,arrow,calendar,canvas,check box,check menu item,
  color chooser,column header,combo box,date editor,desktop icon,desktop frame,dial,dialog,directory pane,drawing area,
  file chooser,filler,focus traversable,font chooser,frame,glass pane,html container,icon,image,internal frame,label,
  layered pane,list,list item,menu,menu bar,menu item,option pane,page tab,page tab list,panel,password text,popup menu,
  progress bar,push button,radio button,radio menu item,root pane,row header,scroll bar,scroll pane,separator,slider,
  spin button,split pane,status bar,table,table cell,table column header,table row header,tearoff menu item,terminal,
  text,toggle button,tool bar,tool tip,tree,tree table,unknown,viewport,window,extended,header,footer,paragraph,ruler,
  application,autocomplete,editbar,embedded,entry,chart,caption,document frame,heading,page,section,redundant object,
  form,link,input method window,table row,tree item,document spreadsheet,document presentation,document text,
  document web,document email,comment,list box,grouping,image map,notification,info bar,level bar,title bar,block quote,
  audio,video,definition,article,landmark,log,marquee,math,rating,timer,static,math fraction,math root,subscript,
  superscript,description list,description term,description value,footnote,content deletion,content insertion,mark,
  suggestion,push button menu,switch`.split(/,\s*/);

export const nativeRoleOf = (value: number): string => NATIVE_ROLES[value] ?? 'unknown';

const NATIVE_BY_ROLE: Partial<Record<Role, string>> = {
  alert: 'alert,notification,info bar',
  button: 'push button,toggle button,push button menu,desktop icon',
  canvas: 'canvas,drawing area,calendar',
  cell: 'table cell',
  checkbox: 'check box',
  columnheader: 'column header,table column header',
  combobox: 'combo box',
  dialog: 'dialog,file chooser,color chooser,font chooser',
  document: 'document frame,document spreadsheet,document presentation,document text,document web,document email',
  group: 'grouping,form,landmark',
  heading: 'heading',
  img: 'image,icon,animation,image map,chart',
  link: 'link',
  list: 'list,description list',
  listbox: 'list box',
  listitem: 'list item',
  menu: 'menu,popup menu',
  menubar: 'menu bar',
  menuitem: 'menu item,tearoff menu item',
  menuitemcheckbox: 'check menu item',
  menuitemradio: 'radio menu item',
  meter: 'level bar',
  progressbar: 'progress bar',
  radio: 'radio button',
  row: 'table row',
  rowheader: 'row header,table row header',
  scrollbar: 'scroll bar',
  separator: 'separator',
  slider: 'slider,dial,rating',
  spinbutton: 'spin button',
  status: 'status bar',
  switch: 'switch',
  tab: 'page tab',
  table: 'table',
  tablist: 'page tab list',
  text: 'label,accelerator label,static,caption,timer',
  textbox: 'text,entry,password text,terminal,editbar,date editor',
  toolbar: 'tool bar',
  tooltip: 'tool tip',
  tree: 'tree,tree table',
  treeitem: 'tree item',
  window: 'frame,window,internal frame',
};

const ROLE_BY_NATIVE = new Map(
  Object.entries(NATIVE_BY_ROLE).flatMap(([role, natives]) =>
    natives.split(',').map((native) => [native, role as Role]),
  ),
);

export const roleOf = (nativeRole: string): Role => ROLE_BY_NATIVE.get(nativeRole) ?? 'generic';

/** Bit numbers of AtspiStateType. */
const BITS = {
  active: 1,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  checkable: 41,
  readOnly: 43,
} as const;

export type NativeState = (name: keyof typeof BITS) => boolean;

/** A state set comes as two 32-bit words. */
export const nativeStateOf =
  (set: readonly number[]): NativeState =>
  (name) =>
    (((set[BITS[name] >> 5] ?? 0) >>> (BITS[name] & 31)) & 1) === 1;

export function statesOf(is: NativeState, role: Role, nativeRole: string, isControl: boolean): State[] {
  const isDown = is('checked') || is('pressed');
  const states: Partial<Record<State, boolean>> = {
    checked: role !== 'button' && isDown && (is('checked') || role === 'checkbox' || role === 'radio'),
    mixed: is('indeterminate') && role !== 'progressbar',
    pressed: role === 'button' && (is('checked') || (is('pressed') && nativeRole === 'toggle button')),
    selected: is('selected'),
    expanded: is('expanded'),
    collapsed: is('expandable') && !is('expanded'),
    disabled: isControl && !is('sensitive') && !is('enabled'),
    readonly: role === 'textbox' && (is('readOnly') || !is('editable')),
    editable: role === 'combobox' && is('editable'),
    password: nativeRole === 'password text',
    focused: is('focused'),
    modal: is('modal') && (role === 'dialog' || role === 'alert'),
    scrollable: nativeRole === 'scroll pane' || nativeRole === 'document web',
  };
  return Object.keys(states).filter((state) => states[state as State]) as State[];
}
