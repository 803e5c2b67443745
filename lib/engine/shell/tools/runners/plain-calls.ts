// Calls of a runner or toolchain in which it runs nothing of the project's.
import { TOOLS } from "..";
import type { Call, Tool } from "../../context";
import { find } from "../../files/locate";
import { readInput } from "../../files/read";
import { HOLE, isKnown } from "../../holes";
import { below, parentOf } from "../../paths";
import { nearest } from "./environment";
import { asksVersion } from "./versions";

/** With one of these, uv builds the project, fetches a Python or starts the project's own. */
const UV_PROJECT = ["pyproject.toml", "uv.toml", ".venv", ".python-version", ".python-versions"];
const MISE_SETTINGS = /^\.?(mise|rtx)|^\.tool-versions$/;
const PINNED_TOOL = /^([\w-]+)(?: *= *"(\w[\w.-]*)"| +(\w[\w.-]*))$/;

/** False for most calls, which are then spared the wait for `plainCall`. */
export function mayBePlain({ name, args }: Call): boolean {
  return args.length === 1 || name === "mise" || name === "uv";
}

/** All that the call does, if it is one of these. */
export async function plainCall(call: Call): Promise<Tool | undefined> {
  if (await asksVersion(call)) return async () => undefined;
  const { name, args } = call;
  const isMise = name === "mise" && /^(exec|x)$/.test(args[0] ?? "") && args[1] === "--";
  if (!isMise && !(name === "uv" && args[0] === "run")) return undefined;
  const inner = args.slice(args[1] === "--" ? 2 : 1);
  if (!TOOLS.has(inner[0] ?? "")) return undefined;
  const isPlain = isMise ? await onlyPinsTools(call) : !(await nearest(call, UV_PROJECT));
  return isPlain ? (at) => at.engine.invoke(inner, { ...at, scope: at.scope.child() }) : undefined;
}

/** mise's settings can also set variables and run hooks, and it installs a tool that is missing. */
async function onlyPinsTools(call: Call): Promise<boolean> {
  const home = call.scope.get("HOME")?.[0] ?? HOLE;
  const files = await miseSettings(call, home);
  for (const file of files) {
    const lines = (await readInput(call, file)).split("\n").map((it) => it.trim());
    const [first, ...rest] = lines.filter((it) => it && (!it.startsWith("#") || /\{[{%]/.test(it)));
    const pins = first === "[tools]" || first === undefined ? rest : [first, ...rest];
    for (const line of pins) {
      const [, tool, quoted, bare] = PINNED_TOOL.exec(line) ?? [];
      const folder = `${home}/.local/share/mise/installs/${tool}/${quoted ?? bare}`;
      if (!tool || !(await find(call, folder, true))?.node) return false;
    }
  }
  return true;
}

/** Here and above, but for the user's own. A hole stands for any that Belay cannot see. */
async function miseSettings({ disk, scope, trace }: Call, home: string): Promise<string[]> {
  const { overlay } = disk;
  if (!isKnown(scope.cwd) || overlay.nodes.size > 0 || trace.mayFindOtherFiles) return [HOLE];
  const files: string[] = [];
  for (let folder = (await disk.resolve(scope.cwd, true)).path; ; folder = parentOf(folder)) {
    const names = await disk.names(folder);
    const hasMore = folder !== home && names.includes(".config");
    const more = hasMore ? await disk.names(below(folder, ".config")) : [];
    if (typeof names === "string" || typeof more === "string") return [HOLE];
    if (more.some((it) => MISE_SETTINGS.test(it))) return [HOLE];
    files.push(...names.filter((it) => MISE_SETTINGS.test(it)).map((it) => below(folder, it)));
    if (folder === "/") return files;
  }
}
