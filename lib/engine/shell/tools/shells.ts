import type { Call, Status } from "../context";
import { shellNamed } from "../dialects/shell";
import { read, readInput } from "../files/read";
import { HOLE, isKnown, showHoles } from "../holes";
import type { Arguments } from "../options";
import { runScript } from "../walk/script";
import { quote } from "../quote";
import { spell } from "./spellings";
import { OPAQUE, type Family, type Spec } from "./spec";

const SHELL: Spec = {
  flags: "-c -s -e -u -x -v -n -l|--login --norc --noprofile --version",
  values: "-o",
  ordered: true,
  also: shell,
};

export const SHELLS: Family = {
  "sh bash dash ash zsh": SHELL,
  // Their grammar is close to bash's, which is enough to refuse a command but not to allow one.
  "ksh fish": { ...SHELL, ...OPAQUE },
};

async function shell(call: Call, args: Arguments): Promise<Status> {
  if (args.has("--version")) return "either";
  const [first, ...rest] = args.operands;
  const dialect = await shellNamed(call.name, call);
  const options = args.all("-o").map((option) => `set -o ${quote(option)}; `);
  const isFile =
    !args.has("-c", "-s") && /^(?!-$|\/dev\/)/.test(first ?? "-") && isKnown(first ?? "");
  const run = (text: string, what: string, argv: string[]): Promise<Status> => {
    // However the script arrives, a ban on `curl | sh -s` is about one that nobody has seen.
    if (text.trim() === HOLE && !isFile) spell(call, ["sh", "-s"]);
    return runScript(
      (args.has("-e") ? "set -e; " : "") + options.join("") + text,
      what,
      argv,
      call,
      dialect,
    );
  };

  if (args.has("-c"))
    return run(first ?? "", `the text given to ${call.name}`, rest.length > 0 ? rest : [call.name]);
  if (first === undefined || first === "-" || args.has("-s")) {
    return run(await call.stdin.claim()(), `the script piped to ${call.name}`, [
      call.name,
      ...args.operands,
    ]);
  }
  if (!args.has("-n")) spell(call, args.operands);
  await read(call, [first], "content");
  if (args.has("-n")) return "either";
  return run(await readInput(call, first), showHoles(first), args.operands);
}
