// The whole text of a code editor, which only its own objects know. They are in the page's world, not in ours.

/**
 * Called on an editor's box: CodeMirror 5, CodeMirror 6 since and before 6.39, Ace, and Monaco where it is a global.
 * `EditorView.findFromDOM` takes the same way to its view.
 */
export const EDITOR_TEXT = `function (maxLength) {
  const view = this.cmTile?.root?.view ?? this.cmView?.rootView?.view;
  const editor = this.CodeMirror ?? this.env?.editor ??
    globalThis.monaco?.editor?.getEditors?.().find((one) => one.getDomNode() === this);
  return (view ? view.state.doc.toString() : editor?.getValue())?.slice(0, maxLength);
}`;
