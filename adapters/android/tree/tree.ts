// The tree of the window in front, from a dump.
import type { Tree, TreeRead, Window } from '../../../src/core/adapter.ts';
import { SCREEN_OFF, type Screen } from '../screen/screen.ts';
import { unclip } from './clipping.ts';
import type { Dumper } from './dump.ts';
import { elementsOf } from './elements.ts';
import { MAX_NODES, parseHierarchy } from './hierarchy.ts';

const unknown = (why: string): TreeRead => ({ kind: 'unknown', why });

export function createTree(screen: Screen, dumper: Dumper): Tree {
  async function read(window: Window): Promise<TreeRead> {
    if (!window.focused) return unknown('Android gives only the tree of the window in front');
    if (!(await screen.latest()).awake) return unknown(SCREEN_OFF);
    if (window.isPlaceholder) return unknown('no app has drawn its window yet');
    const dumped = await dumper.dump(window.id);
    if ('why' in dumped) return unknown(dumped.why);
    const hierarchy = parseHierarchy(dumped.xml);
    if (!hierarchy) return unknown('the XML from uiautomator is incomplete or malformed');
    if (hierarchy.views.length === 0) return unknown('the window has no views yet');

    // A dump is of whichever window is in front when its wait ends.
    const layout = await screen.layout();
    if (layout.layers[0]?.id !== window.id) return unknown('another window came to the front while it was read');
    if (hierarchy.rotation !== window.rotation) return unknown('the screen rotated while it was read');
    return {
      kind: 'known',
      roots: [elementsOf(unclip(hierarchy.views, layout.layers[0].frame, layout), layout)],
      cut: hierarchy.isCut ? `the tree has over ${MAX_NODES} nodes, and the rest were not read` : undefined,
      isSlowToRead: true,
    };
  }

  // With no live handles there is nothing to perform an action on, so every element is operated by touch.
  return { read, perform: async () => false };
}
