// Programs whose arguments end in another command, which they run in some environment.
import { parseArguments } from "../../options";
import { nameOf } from "../../paths";

interface Launcher {
  /** Its options that take a value, as far as they are known. */
  values?: string;
  /** Those of its options that name the folder to run in. */
  folder?: string;
  /** Those of its options whose value is shell text to run. */
  script?: string;
  /** The command follows `--`, and other operands come first. */
  dashes?: boolean;
  /** This many operands come before the command. */
  skipped?: number;
  /** The command's first word is a package, perhaps with a version. */
  fetches?: boolean;
}

/** What a launcher starts: a program with its arguments, or shell text as `sh -c`. */
export interface Launch {
  argv: string[];
  folder?: string;
}

const NPX: Launcher = {
  values: "-p|--package --prefix -w|--workspace --registry --cache --loglevel",
  script: "-c|--call",
  fetches: true,
};
const UV: Launcher = {
  values:
    "--with --with-requirements --with-editable --from -p|--python --project --package --extra " +
    "--group --only-group --no-group --env-file --index --index-url --config-file --cache-dir",
  folder: "--directory",
};
const PLAIN: Launcher = {};

/** By the program, and the subcommand if it takes one. */
const LAUNCHERS: Record<string, Launcher> = {
  "npx|pnpx|bunx|npm exec|npm x|bun x": NPX,
  "pnpm exec|pnpm dlx|yarn exec|yarn dlx": {
    values: "-p|--package -F|--filter",
    folder: "-C|--dir|--cwd",
    fetches: true,
  },
  "deno run|deno x": { values: "-c|--config --import-map", fetches: true },
  "direnv exec": { skipped: 1 },
  "uv run": UV,
  "uvx|uv tool run": { ...UV, fetches: true },
  "pipx run": { values: "--spec --python --pip-args -i|--index-url", fetches: true },
  "poetry run": { values: "-P|--project", folder: "-C|--directory" },
  "pipenv run|pdm run|hatch run|rye run|pixi run": {
    values: "-e|--env|--environment -p|--project",
  },
  "conda run|mamba run|micromamba run": { values: "-n|--name -p|--prefix", folder: "--cwd" },
  "bundle exec|bundler exec": { values: "--gemfile" },
  "mise exec|mise x|rtx exec": { dashes: true, folder: "-C|--cd", script: "-c|--command" },
  "asdf exec|rbenv exec|pyenv exec|nodenv exec|composer exec|corepack|spring|cross-env": PLAIN,
  "volta run|fnm exec": { values: "--node --npm --yarn --pnpm --using" },
  "devbox run|railway run|foreman run|honcho run|dotenv run": {
    values: "-e|--env|--environment -s|--service -f|--file -c|--config",
  },
  "dotenv|env-cmd": { values: "-e -f|--file -v" },
  "dotenvx run|op run|infisical run|aws-vault exec|chamber exec": { dashes: true },
  "doppler run": { dashes: true, script: "--command" },
  "nix-shell": { dashes: true, script: "--run|--command" },
};

const BY_NAME = new Map<string, [string[], Launcher][]>();
for (const [names, launcher] of Object.entries(LAUNCHERS)) {
  for (const [name = "", ...words] of names.split("|").map((it) => it.split(" ")))
    BY_NAME.set(name, [...(BY_NAME.get(name) ?? []), [words, launcher]]);
}

export const INTERPRETER = /^(python|pypy|php|ruby|node|perl|tsx|ts-node)[\d.]*$/;
const INTERPRETER_OPTIONS = "-W -X -d -I -r|--require --import --loader --env-file -c|-e|--eval -m";

/** Whether `launchOf` or `interpretedBy` may find another command among the program's arguments. */
export function startsOthers(name: string): boolean {
  return BY_NAME.has(name) || INTERPRETER.test(name);
}

export function launchOf([program = "", ...args]: string[]): Launch | undefined {
  for (const [subcommand, launcher] of BY_NAME.get(nameOf(program)) ?? []) {
    const { values, folder = "", script = "" } = launcher;
    const grammar = { values: [values, folder, script].join(" "), ordered: true };
    const stages = [parseArguments(args, grammar)];
    const isCalled = subcommand.every((word) => {
      const [first, ...rest] = stages.at(-1)?.operands ?? [];
      return first === word && stages.push(parseArguments(rest, grammar));
    });
    if (!isCalled) continue;

    const option = (spellings: string): string | undefined =>
      stages.flatMap((it) => it.all(spellings.replace(/\|.*/, ""))).at(-1);
    const text = option(script);
    const afterDashes = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
    const command = launcher.dashes
      ? afterDashes
      : (stages.at(-1)?.operands ?? []).slice(launcher.skipped);
    const argv = text === undefined ? commandIn(command, launcher) : ["sh", "-c", text];
    return argv.length > 0 ? { argv, folder: option(folder) } : undefined;
  }
  return undefined;
}

/** The script or module that an interpreter is given, with its arguments. */
export function interpretedBy([program = "", ...args]: string[]): string[] | undefined {
  if (!INTERPRETER.test(nameOf(program))) return undefined;
  const at = /^py/.test(nameOf(program)) ? args.findIndex((it) => /^-[a-zA-Z]*?m/.test(it)) : -1;
  const parse = (words: string[]): ReturnType<typeof parseArguments> =>
    parseArguments(words, { values: INTERPRETER_OPTIONS, ordered: true });
  if (at !== -1 && parse(args.slice(0, at)).operands.length === 0) {
    const joined = args[at]?.replace(/^-[a-zA-Z]*?m/, "");
    const [module = "", ...rest] = [...(joined ? [joined] : []), ...args.slice(at + 1)];
    return [
      module.replace(/\.(__main__|cli|main|config)$/, "").replace(/^django$/, "django-admin"),
      ...rest,
    ];
  }
  const parsed = parse(args);
  return parsed.has("-c") || parsed.operands.length === 0 ? undefined : parsed.operands;
}

function commandIn(words: string[], { fetches }: Launcher): string[] {
  const [first, ...rest] = words;
  if (first === undefined) return [];
  if (/^\w+=[^=]/.test(first)) return ["env", ...words];
  if (/\s/.test(first)) return ["sh", "-c", words.join(" ")];
  if (!fetches) return words;
  return [
    first.replace(/^npm:|(?<=[^:])(@|[=<>~]=|\[).*/gs, ""),
    ...(rest[0] === "--" ? rest.slice(1) : rest),
  ];
}
