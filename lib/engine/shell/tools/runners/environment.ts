import type { Call } from "../../context";
import { shellNamed } from "../../dialects/shell";
import { find } from "../../files/locate";
import { HOLE } from "../../holes";
import { below, parentOf } from "../../paths";
import { runScript } from "../../walk/script";
import { noteMigration } from "../databases/migrations";
import { spell } from "../spellings";

const SOURCE_FILE = /\.(py|[cm]?[jt]sx?|rb|php|pl)$/;

/** A runner hands a source file to its interpreter, where a shell would read it as shell text. */
export async function start(call: Call, argv: string[]): Promise<void> {
  if (!SOURCE_FILE.test(argv[0] ?? "")) return void (await call.engine.invoke(argv, call));
  spell(call, argv);
  noteMigration(call, argv);
}

/** Follows a line of a project's script, which runners hand to `sh`. */
export async function runLine(
  call: Call,
  text: string,
  what: string,
  folder?: string,
): Promise<void> {
  await runScript(
    text,
    what,
    ["sh"],
    await enter(call, folder, text),
    await shellNamed("sh", call),
  );
}

/** Where a runner starts `text`. Runners set variables of their own, so an unset one is unknown. */
export async function enter(call: Call, folder: string | undefined, text: string): Promise<Call> {
  const scope = call.scope.child();
  if (folder !== undefined) scope.cwd = (await find(call, folder, true))?.path ?? HOLE;
  for (const [, name = ""] of text.matchAll(/\$\{?([A-Za-z_]\w*)/g)) {
    if (scope.get(name) !== undefined) continue;
    scope.set(name, [HOLE]);
    scope.export(name);
  }
  return { ...call, scope };
}

/** The nearest file with one of the names, here or above. A hole if Belay cannot tell. */
export async function nearest(call: Call, names: string[]): Promise<string | undefined> {
  for (let folder = call.scope.cwd; ; folder = parentOf(folder)) {
    for (const name of names) {
      const place = await find(call, below(folder, name), true);
      // A folder that the command makes, as by a clone, may come with any file.
      const isNew = call.disk.overlay.nodes.has(folder);
      if (!place || place.unsure || place.absence === "hidden" || isNew) return HOLE;
      if (place.node) return below(folder, name);
    }
    if (folder === "/") return undefined;
  }
}
