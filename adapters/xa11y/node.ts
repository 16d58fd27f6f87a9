// What passes between the resident process and the one that runs xa11y. Places are in screen units.
import type { Element as Live } from '@crowecawcaw/xa11y';
import type { Rect } from '../../src/core/geometry.ts';

const FACTS = [
  ...(['role', 'name', 'value', 'description', 'numericValue', 'stableId', 'actions', 'bounds', 'raw'] as const),
  ...(['enabled', 'visible', 'focused', 'checked', 'selected', 'expanded', 'editable', 'modal'] as const),
] as const;

export type Facts = Pick<Live, (typeof FACTS)[number]>;

/** A plain copy of one of xa11y's elements. */
export interface Node extends Facts {
  /** Finds the element again, until its window is next read. */
  readonly index: number;
  readonly children: Node[];
  /** Rows that were skipped because they are out of view. */
  unread: number;
}

export const factsOf = (live: Facts): Facts => Object.fromEntries(FACTS.map((fact) => [fact, live[fact]])) as Facts;

/** How to tell a window among those of its process. */
export interface Site {
  readonly pid: number;
  readonly title: string;
  readonly place: Rect;
  /** The system's own handle of it, where the tree has those too. */
  readonly handle?: number;
  /** Those of its open popups. */
  readonly popups?: readonly number[];
  /** Those of the process's other windows. UI Automation puts a dialog inside the window that owns it. */
  readonly others?: readonly number[];
  /** The menu bar stands apart from the windows, at the top of the screen. */
  readonly hasMenuBar?: boolean;
}

/** The Win32 window that stands behind an element, if one does. */
export const handleOf = ({ stableId }: Pick<Facts, 'stableId'>): number | undefined =>
  stableId?.startsWith('hwnd:') ? Number(stableId.slice('hwnd:'.length)) : undefined;

/** The AutomationId or AXIdentifier. `stableId` will not do: it may be a window handle or an object path. */
export function idOf({ raw }: Pick<Facts, 'raw'>): string | undefined {
  const id = raw.automation_id ?? raw.ax_identifier;
  return typeof id === 'string' && id !== '' ? id : undefined;
}

/** UI Automation's control types, from 50000 on. */
const CONTROL_TYPES = `Button Calendar CheckBox ComboBox Edit Hyperlink Image ListItem List Menu MenuBar MenuItem
  ProgressBar RadioButton ScrollBar Slider Spinner StatusBar Tab TabItem Text ToolBar ToolTip Tree TreeItem Custom Group
  Thumb DataGrid DataItem Document SplitButton Window Pane Header HeaderItem Table TitleBar Separator SemanticZoom
  AppBar`.split(/\s+/);
const FIRST_CONTROL_TYPE = 50_000;

export function nativeRoleOf({ raw, role }: Pick<Facts, 'raw' | 'role'>): string {
  const type = CONTROL_TYPES[Number(raw.control_type_id) - FIRST_CONTROL_TYPE];
  return String(type ?? raw.ax_role ?? raw.atspi_role ?? role);
}
