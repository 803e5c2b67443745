// esbuild puts a file into the chunk of every subcommand that can reach it, used or not. Through
// the modules' entry files each can reach nearly everything, and `belay hook` would load the
// database driver. So each importer is shown only the lines of an entry that it names.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Plugin } from "esbuild";

export const NARROW_ENTRIES: Plugin = {
  name: "narrow the entry files",
  setup(bundler) {
    bundler.onResolve({ filter: /^@\/lib\// }, ({ path, importer, kind }) => {
      const entry = resolve(path.slice("@/".length), "index.ts");
      if (!existsSync(entry)) return undefined;
      const verb = kind === "dynamic-import" ? "=\\s+await import\\(" : "from ";
      const imports = new RegExp(`\\{([^{}]*)\\} ${verb}"${path}"`, "g");
      const names = [...readFileSync(importer, "utf8").matchAll(imports)].flatMap(valuesIn);
      return names.length > 0 ? { path: entry, suffix: `?${names.join()}` } : undefined;
    });

    bundler.onLoad({ filter: /index\.ts$/ }, ({ path, suffix }) => {
      if (!suffix) return undefined;
      const wanted = suffix.slice(1).split(",");
      const lines = [...readFileSync(path, "utf8").matchAll(/^export (?:\{([^}]*)\}|\*).*/gm)];
      const kept = lines.filter(
        (line) => !line[1] || valuesIn(line).some((it) => wanted.includes(it)),
      );
      return { contents: kept.map(([line]) => line).join("\n"), loader: "ts" };
    });
  },
};

/** The names between a statement's braces, less the types. */
function valuesIn([, names = ""]: RegExpMatchArray): string[] {
  return names.replace(/\btype \w+/g, "").match(/\w+/g) ?? [];
}
