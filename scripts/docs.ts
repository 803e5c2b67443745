// `npm run docs` writes the reference pages that come from the code.
import { writeFileSync } from "node:fs";
import { generatePages } from "./docs-pages";

for (const [file, text] of await generatePages()) {
  writeFileSync(file, text);
  console.log(`Wrote ${file}`);
}
