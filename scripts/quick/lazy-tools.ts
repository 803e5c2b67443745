// Building the tables of all tools takes a third of a quick check, and a command names two or three.
// So in the quick builds, the list of tools loads each family when one of its names is first asked for.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin } from "esbuild";

export const LAZY_TOOLS: Plugin = {
  name: "load each family of tools on first use",
  setup(bundler) {
    bundler.onLoad({ filter: /lib\/engine\/shell\/tools\/index\.ts$/ }, async ({ path }) => {
      const source = readFileSync(path, "utf8");
      const entries: string[] = [];
      for (const [, family = "", file = ""] of source.matchAll(
        /import \{ ([A-Z]+) \} from "(.+)"/g,
      )) {
        const names = Object.keys((await import(join(dirname(path), file)))[family]);
        const list = JSON.stringify(` ${names.join(" ").replace(/\s+/g, " ")} `);
        entries.push(`{ names: ${list}, load: () => require("${file}").${family} }`);
      }
      const contents = `import { toolsOf } from "./families";
        const FAMILIES = [${entries.join()}];
        const familyOf = (name) =>
          /^\\S+$/.test(name) ? FAMILIES.findLast(({ names }) => names.includes(" " + name + " ")) : undefined;
        export const TOOLS = {
          has: (name) => familyOf(name) !== undefined,
          get(name) {
            const family = familyOf(name);
            return family && (family.tools ??= toolsOf([family.load()])).get(name);
          },
        };`;
      return { contents, loader: "js" };
    });
  },
};
