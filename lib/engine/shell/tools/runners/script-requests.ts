// Which scripts a call of a package manager asks for.
import { HOLE } from "../../holes";
import { parseArguments, type Arguments } from "../../options";

export interface Request {
  scripts: string[];
  /** Added to the end of each script. */
  args: string[];
  /** Shell text that is given in the call itself. */
  commands?: string[];
  folder?: string;
  /** Picks the workspaces to run in. Without it, the nearest manifest is meant. */
  workspaces?: string[];
  /** With no such script, an installed program of that name runs. */
  orProgram?: boolean;
  /** They run as a part of something else, such as an installation. */
  isLifecycle?: boolean;
  skipsHooks?: boolean;
}

const FOLDER = "--prefix|-C|--dir|--cwd|--working-dir";
const FILTER = "--filter|-F|--scope";
const EVERYWHERE = "--workspaces|--ws|-r|--recursive";
const VALUES = `${FOLDER} --loglevel --registry --reporter --script-shell --concurrency --workspace-concurrency`;
const RUN = /^(run|run-script|rum|urn|task)$/;
const SHORTCUT = /^(test|t|tst|start|stop|restart)$/;
const LIFECYCLES: [RegExp, string[]][] = [
  [/^(install|i|ci)$/, ["install", "prepublish", "prepare", "pre-install-cmd", "post-install-cmd"]],
  [/^publish$/, ["prepublishOnly", "pack", "prepare", "publish"]],
  [/^pack$/, ["pack", "prepare"]],
  [/^version$/, ["version"]],
];
/** The package managers' own commands, which no script or program of the same name replaces. */
const OWN_COMMAND =
  /^(add|remove|rm|uninstall|update|up|upgrade|link|unlink|list|ls|why|info|view|audit|outdated|init|create|config|cache|store|patch|prune|env|help|require|show)$/;

export function requestOf(runner: string, words: string[]): Request | undefined {
  if (/^(run-[sp]|npm-run-all|concurrently)$/.test(runner)) return severalOf(runner, words);
  if (/^(turbo|lerna|nx)$/.test(runner)) return acrossWorkspaces(runner, words);
  if (runner === "node") {
    const script = parseArguments(words, { values: "--run", ordered: true }).last("--run");
    return script === undefined ? undefined : { scripts: [script], args: [], skipsHooks: true };
  }

  // npm reads its options wherever they stand. The others hand on all that follows the script.
  const isNpm = runner === "npm";
  const grammar = {
    flags: `${EVERYWHERE} --ignore-scripts`,
    values: `${VALUES} ${FILTER}${isNpm ? "|-w|--workspace" : ""}${runner === "composer" ? " -d" : ""}`,
    ordered: !isNpm,
  };
  const stages = [parseArguments(words, grammar)];
  const take = (): string | undefined => {
    const [first, ...rest] = stages.at(-1)?.operands ?? [];
    stages.push(parseArguments(isNpm ? ["--", ...rest] : rest, grammar));
    return first;
  };
  const picked: string[] = [];
  let rest = stages[0]?.operands.slice(1) ?? [];
  let command = take();
  if (runner === "yarn" && (command === "workspace" || command === "workspaces")) {
    const name = command === "workspace" || rest[0] === "foreach" ? take() : undefined;
    picked.push(command === "workspace" ? (name ?? HOLE) : "*");
    rest = stages.at(-1)?.operands.slice(1) ?? [];
    command = take();
  }
  const isRun = RUN.test(command ?? "");
  if (isRun) [command, ...rest] = stages.at(-1)?.operands ?? [];
  else stages.pop();

  const place = placeOf(stages, picked);
  if (command === undefined && (runner !== "yarn" || isRun)) return undefined;
  const name = command ?? "install";
  const lifecycle = isRun ? undefined : LIFECYCLES.find(([it]) => it.test(name))?.[1];
  if (lifecycle) {
    const isSkipped = words.includes("--ignore-scripts");
    return isSkipped ? undefined : { ...place, scripts: lifecycle, args: [], isLifecycle: true };
  }
  const args = rest[0] === "--" ? rest.slice(1) : rest;
  if (isNpm && !isRun && SHORTCUT.test(name)) {
    const scripts =
      name === "restart" ? ["stop", name, "start"] : [name.replace(/^ts?t?$/, "test")];
    return { ...place, scripts, args };
  }
  if (!isRun && (isNpm || runner === "deno" || OWN_COMMAND.test(name))) return undefined;
  return { ...place, scripts: [name], args, orProgram: /^(pnpm|yarn|bun)$/.test(runner) };
}

function placeOf(stages: Arguments[], picked: string[]): Partial<Request> {
  const all = (name: string): string[] => stages.flatMap((it) => it.all(name));
  const has = (name: string): boolean => stages.some((it) => it.has(name));
  const filters = [...picked, ...all("--filter")];
  const workspaces = filters.length > 0 ? filters : has("--workspaces") ? ["*"] : undefined;
  const folder = [...all("--prefix"), ...all("-d")].at(-1);
  return { folder, workspaces, skipsHooks: has("--ignore-scripts") };
}

function severalOf(runner: string, words: string[]): Request {
  const values = "-n|--names -c|--prefix-colors --prefix --success --max-parallel";
  const { operands } = parseArguments(words, runner === "concurrently" ? { values } : {});
  const commands = operands.map((it) =>
    runner === "concurrently" ? it.replace(/^(npm|pnpm|yarn|bun):/, "$1 run ") : `npm run ${it}`,
  );
  // A pattern among the scripts' names is not for the shell to expand.
  return {
    scripts: [],
    args: [],
    commands: commands.map((it) => it.replace(/(?<= run \S*)\*/g, "\\*")),
  };
}

function acrossWorkspaces(runner: string, words: string[]): Request {
  const args = parseArguments(words, { values: `${VALUES} ${FILTER} -t|--target|--targets` });
  const named = [...args.operands.filter((it) => it !== "run"), ...args.all("-t")];
  const filters = args.all("--filter");
  if (runner !== "nx")
    return { scripts: named, args: [], workspaces: filters.length > 0 ? filters : ["*"] };
  // Any word may name a project, a script, or both as `project:script`.
  const scripts = named.flatMap((it) => [...it.split(","), it.replace(/^[^:]*:/, "")]);
  return { scripts: [...new Set(scripts)], args: [], workspaces: [HOLE] };
}
