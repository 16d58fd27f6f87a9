// Gives a resident process on Linux the tree that Windows and macOS use, in place of its own.
if (process.argv[1]?.endsWith('resident.js')) {
  const { linuxDesktop } = await import('../../dist/adapters/linux/adapter.js');
  const { Xa11yTree } = await import('../../dist/adapters/xa11y/tree.js');
  const { open } = linuxDesktop;
  linuxDesktop.open = async (request) => {
    const adapter = await open(request);
    const tree = new Xa11yTree({ ...request.env, ...adapter.env });
    // GTK resets the caret when its text is replaced, as Windows does.
    const traits = { ...adapter.traits, replacingResetsCaret: true };
    return { ...adapter, traits, tree, close: () => adapter.close().finally(() => tree.close()) };
  };
}
