// The XML of `uiautomator dump`.
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import type { Rect } from '../../../src/core/geometry.ts';
import { parseRect } from '../screen/layout.ts';

/** A web page of this many nodes is far more than a look can show. */
export const MAX_NODES = 10_000;

type Flag =
  | 'checkable'
  | 'checked'
  | 'clickable'
  | 'enabled'
  | 'focusable'
  | 'focused'
  | 'heading'
  | 'long-clickable'
  | 'password'
  | 'scrollable'
  | 'selected';

/** One of Android's accessibility nodes. */
export interface View {
  /** Without its package: `Button`. */
  readonly kind: string;
  /** The resource id, without its package. */
  readonly id: string;
  /** Its place among all its parent's children, those that are not listed included. */
  readonly index: string;
  /** Empty for a password, and for a field that shows only its hint. */
  readonly text: string;
  readonly description: string;
  readonly hint: string;
  readonly bounds: Rect | undefined;
  readonly children: readonly View[];
  is(flag: Flag): boolean;
}

export interface Hierarchy {
  /** In degrees. */
  readonly rotation: number;
  readonly views: readonly View[];
  readonly isCut: boolean;
}

const elementsIn = ({ children }: XmlElement): XmlElement[] => children.filter((child) => child instanceof XmlElement);

/** Android's serializer writes an emoji as two references to surrogates on some versions, and XML forbids those. */
const mendReferences = (xml: string): string =>
  xml
    .replace(/&#(\d+);/g, (reference, code) => {
      const character = String.fromCharCode(Number(code));
      return Number(code) < 2 ** 16 && /[\p{Cs}\p{Cc}]/u.test(character) && !/[\t\n\r]/.test(character)
        ? character
        : reference;
    })
    .replace(/\p{Cs}|[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, '\ufffd');

/** Undefined unless it is a whole hierarchy. The parser's own error is dropped, since it quotes the screen's text. */
export function parseHierarchy(xml: string): Hierarchy | undefined {
  let budget = MAX_NODES;

  function viewsIn(parent: XmlElement): View[] {
    return elementsIn(parent).flatMap((node) => (--budget < 0 ? [] : viewOf(node)));
  }

  function viewOf(node: XmlElement): View {
    const { attributes } = node;
    const { text = '', hint = '', index = '', password } = attributes;
    const showsHint = (attributes['showing-hint'] ?? String(text === hint)) === 'true';
    return {
      kind: (attributes.class ?? '').replace(/.*[.$]/, '') || 'View',
      id: (attributes['resource-id'] ?? '').replace(/.*:id\//, ''),
      index,
      text: password === 'true' || showsHint ? '' : text,
      description: attributes['content-desc'] ?? '',
      hint,
      bounds: parseRect(attributes.bounds),
      children: viewsIn(node),
      is: (flag) => attributes[flag] === 'true',
    };
  }

  try {
    const { root } = parseXml(mendReferences(xml));
    if (root?.name !== 'hierarchy') return undefined;
    return { rotation: 90 * Number(root.attributes.rotation ?? 0), views: viewsIn(root), isCut: budget < 0 };
  } catch {
    return undefined;
  }
}
