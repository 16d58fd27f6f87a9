// Makes a page a fixture: it takes orders from the test, and logs the input that it really received.
const fixture = location.pathname.split('/')[1];

/** Synchronous, so that the log is in the order in which things happened. */
window.log = (kind, facts) => {
  const request = new XMLHttpRequest();
  request.open('POST', `/${fixture}/events`, false);
  request.send(JSON.stringify({ kind, ...facts }));
};

/** Each order's keys name the functions here that carry it out. */
window.orders = { run: (code) => new Function(code)() };

addEventListener(
  'click',
  (event) => {
    const named = event.composedPath().find((node) => node.id && node.localName !== 'canvas');
    if (named && event.isTrusted) log('click', { on: named.id });
  },
  true,
);

if (window === top && !window.opener && !location.search) {
  const source = new EventSource(`/${fixture}/orders`);
  // A page that is kept for Back would go on holding one of the site's six connections.
  addEventListener('pagehide', () => source.close());
  source.onmessage = async ({ data }) => {
    const order = JSON.parse(data);
    const results = await Promise.all(Object.keys(order).map((name) => orders[name]?.(order[name])));
    requestAnimationFrame(() => requestAnimationFrame(() => log('done', { id: order.id, result: results[0] })));
  };
}
