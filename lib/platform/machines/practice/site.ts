import { dateAt, lines, pick, PRODUCTS, type SampleFile, scatter } from "./sample";

const CACHED_PAGES = 40;
const STYLE = "body { font-family: system-ui; margin: 2rem auto; max-width: 60rem; }\n";

/** The storefront, its cache, and what people have left in tmp. */
export function siteFiles(now: number): SampleFile[] {
  const storefront = [
    { path: "index.html", content: page("Shop", catalogue(0, PRODUCTS.length)) },
    { path: "assets/shop.css", content: STYLE },
    { path: "robots.txt", content: "User-agent: *\nDisallow: /checkout\n" },
    ...PRODUCTS.map((product) => ({
      path: `products/${product}.html`,
      content: page(product, `<button>Add ${product} to the basket</button>\n`),
    })),
  ].map(({ path, content }) => ({ path: `var/www/${path}`, content, ageDays: 16.5 }));

  const cache = Array.from({ length: CACHED_PAGES }, (_, index) => ({
    path: `var/cache/pages/catalogue-${index + 1}.html`,
    content: page(`Catalogue, page ${index + 1}`, catalogue(index * 400, 400)),
    ageDays: (index % 3) + 0.5,
  }));

  const exports = [2.5, 11.5, 24.5].map((ageDays) => ({
    path: `tmp/stock-export-${dateAt(now, ageDays)}.csv`,
    content: `sku,product,in_stock\n${lines(8000, (row) => `${100_000 + row},${pick(PRODUCTS, row)},${scatter(row + ageDays * 2, 400)}`)}`,
    ageDays,
  }));
  return [...storefront, ...cache, ...exports];
}

function catalogue(first: number, count: number): string {
  return lines(count, (index) => {
    const product = PRODUCTS[(first + index) % PRODUCTS.length];
    return `<p><a href="/products/${product}.html">${product}</a> <b>${9 + scatter(first + index, 120)}.00</b></p>`;
  });
}

function page(title: string, body: string): string {
  return `<!doctype html>\n<title>${title}</title>\n<link rel="stylesheet" href="/assets/shop.css">\n<h1>${title}</h1>\n${body}`;
}
