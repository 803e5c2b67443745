import { emit, unknown, type Call, type Status } from "../context";
import { HOLE, isKnown } from "../holes";
import { parseArguments } from "../options";
import { assign } from "../variables";

const DECLARE = { flags: "-x -r -a -g -p", ordered: true };
const READ = { flags: "-r -s -e", values: "-d -p -a -n -N -t -u -i", ordered: true };
const MAPFILE = { flags: "-t", values: "-d", ordered: true };

/** `export`, `local`, `declare` and `readonly`. */
export async function declare(call: Call): Promise<undefined> {
  const { name: builtin, scope, frame } = call;
  const args = parseArguments(call.args, DECLARE);
  if (args.strangers.length > 0) unknown(call, `Belay cannot follow this use of ${builtin}.`);
  if (args.operands.length === 0 || args.has("-p")) {
    emit(call, { kind: "secret", what: "the shell's variables" });
    return;
  }
  const isLocal = frame && /^(local|declare|typeset)$/.test(builtin) && !args.has("-g");
  const exports = builtin === "export" || args.has("-x");
  if (builtin === "local" && !frame) unknown(call, "Uses local outside a function.");

  for (const word of args.operands) {
    const [name = "", value] = word.split(/=(.*)/s);
    // `declare` reads such a value as an array, and expands it again.
    if (value?.startsWith("(")) unknown(call, `Belay cannot follow the value of ${name}.`);
    if (exports) scope.export(name);
    if (isLocal) frame.locals.add(name);
    const kept = isLocal ? null : (scope.get(name) ?? null);
    assign(call, name, value === undefined ? kept : [value]);
    if (builtin === "readonly" || args.has("-r")) scope.options.add(`readonly ${name}`);
  }
}

export async function unset(call: Call): Promise<undefined> {
  const args = parseArguments(call.args, { flags: "-f -v", ordered: true });
  for (const name of args.operands) {
    if (!args.has("-v") && call.scope.functions.has(name)) call.scope.functions.set(name, null);
    if (!args.has("-f")) assign(call, name, null);
  }
}

/** `read` */
export async function readLine(call: Call): Promise<Status> {
  const args = parseArguments(call.args, READ);
  const names = args.operands.length > 0 ? args.operands : [args.last("-a") ?? "REPLY"];
  const separators = args.operands.length > 0 ? (call.scope.get("IFS")?.[0] ?? " \t\n") : "";
  const delimiter = delimiterOf(args.last("-d"));
  const isPlain = !args.has("-a", "-n", "-N", "-t", "-u") && args.strangers.length === 0;
  if (!isPlain) call.stdin.claim();
  call.trace.mayFindOtherFiles ||= args.has("-t");

  const line = isPlain && isKnown(delimiter) ? await call.stdin.line(delimiter) : undefined;
  const isEscaped = !args.has("-r") && line?.text.includes("\\");
  const fields = line && !isEscaped ? splitLine(line.text, separators, names.length) : undefined;
  names.forEach((name, index) => assign(call, name, [fields ? (fields[index] ?? "") : HOLE]));
  if (!line) return "either";
  return line.ended ? "succeeds" : "fails";
}

/** `mapfile` */
export async function readLines(call: Call): Promise<undefined> {
  const args = parseArguments(call.args, MAPFILE);
  if (args.strangers.length > 0) unknown(call, `Belay cannot follow this use of ${call.name}.`);
  const delimiter = delimiterOf(args.last("-d"));
  const lines = (await call.stdin.claim()()).split(delimiter);
  if (lines.at(-1) === "") lines.pop();
  const isPlain = isKnown(delimiter) && (args.has("-t") || delimiter === "\0");
  assign(call, args.operands[0] ?? "MAPFILE", isPlain ? lines : [HOLE]);
}

function delimiterOf(option: string = "\n"): string {
  return option[0] ?? "\0";
}

/** Undefined where separators other than white space make the rules too fine to follow. */
function splitLine(line: string, separators: string, count: number): string[] | undefined {
  if (/\S/.test(separators) || line.includes("\0")) return undefined;
  const gap = `[${separators}]`;
  let rest = line.replace(new RegExp(`^${gap}+|(?<!${gap})${gap}+$`, "g"), "");
  const fields: string[] = [];
  while (fields.length < count - 1) {
    const found = new RegExp(`${gap}+`).exec(rest);
    if (!found) break;
    fields.push(rest.slice(0, found.index));
    rest = rest.slice(found.index + found[0].length);
  }
  return [...fields, rest];
}
