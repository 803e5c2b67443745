// Whether a plan may be made for a call, and inside which walls. A plan runs the project's own code.
import { posix } from "node:path";
import type { Assessment, Wall } from "@/lib/engine/guard";
import {
  destinationsOf,
  type HostFacts,
  isKnown,
  isWithin,
  lineage,
  nameOf,
  type Previewable,
  quote,
} from "@/lib/engine/shell";

type Call = Previewable<"terraform">;

/** Any other wrapper may bring another user or other credentials, and so another plan. */
const PLAIN_WRAPPER = /^(bash|sh|env|time|timeout|nice|nohup|command|exec)$/;
const INPUT = "TF_VAR_";
const ADDS_ARGUMENTS = /^TF_CLI_ARGS(_(apply|destroy|plan|show))?$/;

export function placeOf({ by }: Call, kind: "folder" | "workspace"): string | null | undefined {
  return destinationsOf(by).find((it) => it.kind === kind)?.name;
}

/** Why no plan that is made now would be the call's own, as a clause. */
export function findObstacle(
  call: Call,
  { calls = [] }: Assessment,
  { env: inherited }: HostFacts,
): string | undefined {
  const { by, cwd, env } = call;
  if (by.elsewhere) return `it runs ${by.elsewhere}`;
  const wrapper = lineage(by.parent).find(
    ({ program, args }) =>
      !PLAIN_WRAPPER.test(program) || (program === "env" && args[0]?.startsWith("-")),
  );
  if (wrapper) return `it runs through ${nameOf(wrapper.program)}`;
  if (call.obstacle) return call.obstacle;
  // The guard works out `$(date +%s)`, but no two plans would agree on it.
  const hasInputs = call.variables.length + Object.keys(env).length > 0;
  if (hasInputs && calls.some(({ program }) => program === "date"))
    return "its variables may hold the time, which is only known once it runs";
  if (!isKnown(cwd) || !placeOf(call, "folder"))
    return "its folder is missing, or only known once it runs";
  if (placeOf(call, "workspace") === null) return "its workspace is only known once it runs";
  if (!Object.values(env).every(isKnown)) return "one of its variables is only known once it runs";
  const [adder] =
    Object.entries({ ...inherited, ...env }).find(
      ([name, it]) => it && ADDS_ARGUMENTS.test(name),
    ) ?? [];
  return adder && `${adder} adds arguments to it`;
}

/** The call with other words after its program, as a command to be run in `start`. */
export function commandLike(
  { by, cwd, env, leading }: Call,
  words: string[],
  start: string,
): string {
  const settings = Object.entries(env).map(([name, value]) => `${name}=${quoteIfNeeded(value)}`);
  const line = [...settings, ...[by.program, ...leading, ...words].map(quoteIfNeeded)].join(" ");
  return cwd === start ? line : `cd ${quoteIfNeeded(cwd)} && ${line}`;
}

/** The plan that the call amounts to, for the guard. `TF_VAR_size=2` does no more than `-var=size=2`. */
export function planCommandOf(call: Call, start: string): string {
  const settings = Object.entries(call.env);
  const variables = settings.flatMap(([name, value]) =>
    name.startsWith(INPUT) ? `-var=${name.slice(INPUT.length)}=${value}` : [],
  );
  const env = Object.fromEntries(settings.filter(([name]) => !name.startsWith(INPUT)));
  return commandLike({ ...call, env }, ["plan", ...variables, ...call.planning], start);
}

export function quoteIfNeeded(word: string): string {
  return /^[\w./=-]+$/.test(word) ? word : quote(word);
}

/** Why the rules do not allow the plan, and what would. Undefined if they do. */
export function whyNotAllowed(
  call: Call,
  planCommand: string,
  { verdict, reasons }: Assessment,
): string | undefined {
  if (verdict === "allow" && reasons.every(({ code }) => code !== "needs_fence")) return undefined;
  const start = "A plan runs the project's code, so Belay makes one only where the rules allow it.";
  const cited = reasons.find(({ line, code }) => line !== undefined && code !== "permitted");
  if (cited)
    return `${start} Line ${cited.line} of ${nameOf(cited.file ?? "")} stands against that: ${cited.message}`;
  const other = reasons.find(
    ({ code }) => !/^(not_permitted|unknown_effect|needs_fence)$/.test(code),
  );
  if (other) return `${start} ${other.message}`;
  // Only a permission for the whole line covers a variable such as TF_WORKSPACE.
  const setsTarget = Object.keys(call.env).some((it) => !it.startsWith(INPUT));
  const permitted = setsTarget ? planCommand : `${call.by.program} plan ...`;
  return `${start} This statement would: "allow_run: ${permitted}".`;
}

/** Adds the project to what is read-only: Terraform's folder, and the host's if that holds it. */
export function closeProject(
  walls: Wall[],
  folder: string,
  hostFolder: string,
  { env }: HostFacts,
): Wall[] {
  // Providers need these for their sockets and cached logins.
  const needed = ["/tmp", env.TMPDIR, env.HOME].flatMap((it) => it || []);
  const outer = posix.resolve(hostFolder);
  const isProject = isWithin(folder, outer) && !needed.some((it) => isWithin(it, outer));
  const path = isProject ? outer : folder;
  // Mounting it would bring it back into view.
  if (walls.some((it) => it.access === "hidden" && isWithin(path, it.path))) return walls;
  const kept = walls.filter((it) => it.access !== "writable" || !isWithin(it.path, path));
  const project: Wall = { path, access: "read-only", isFolder: true };
  return [...kept, project].sort((a, b) => a.path.length - b.path.length);
}
