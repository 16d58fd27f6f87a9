// The pages that both tools read.
const times = (count: number, html: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => html(index + 1)).join('\n');

const page = (title: string, body: string): string =>
  `<!doctype html><meta charset="utf-8"><title>${title}</title><h1>${title}</h1>${body}`;

export const PAGES: Readonly<Record<string, string>> = {
  form: page(
    'Checkout',
    `<form>${times(8, (n) => `<p><label>Address line ${n} <input name="line${n}"></label></p>`)}
    <p><label>Country <select>${times(5, (n) => `<option>Country ${n}</option>`)}</select></label></p>
    ${times(4, (n) => `<p><label><input type="checkbox"> Accept clause ${n}</label></p>`)}
    <button>Pay now</button></form>`,
  ),
  shop: page(
    'Results',
    `<nav>${times(10, (n) => `<a href="/c${n}">Category ${n}</a>`)}</nav>
    <input type="search" aria-label="Search"> <button>Search</button>
    <ul>${times(
      44,
      (n) => `<li><h3><a href="/p${n}">Walking boots, model ${n}</a></h3>
      <p>Waterproof and light, in ${n + 1} colours. <b>$${40 + n}.99</b></p><button>Add to basket</button></li>`,
    )}</ul>`,
  ),
  links: page('Index', `<ul>${times(5000, (n) => `<li><a href="/a${n}">Article number ${n}</a></li>`)}</ul>`),
};
