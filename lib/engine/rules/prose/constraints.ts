import { posix } from "node:path";
import { RESOURCE_KINDS, TOOLS } from "@/lib/engine/shell";
import type { Constraint } from "../types";
import type { Force } from "./clauses";
import { isProgram, isSubcommand } from "./lexicon";
import { commandsOf, isLoose, pathsOf } from "./literals";
import type { Phrase, Target } from "./phrases";
import { has, is, type Token } from "./tokens";
import { TRANSITIVE_ACTS } from "./words";

const NAME = /^\w[\w.@*-]*$/;
const OPTION = /^--?[a-z][\w=-]*$/i;

/** What a phrase bans, in the guard's terms. */
export function toConstraints(phrase: Phrase, file: string): Constraint[] {
  const { verbs } = phrase;
  const runs = verbs.length === 0 || has(verbs, "run");
  // "Never change the cluster with `kubectl edit`" may leave the command other uses.
  const instances = phrase.targets.filter(({ isInstance }) => isInstance);
  // One command in brackets may be the right way to do it. A list of them shows what is banned.
  const force =
    instances.filter(({ isExample }) => isExample).length > 1 ? phrase.force : "confirm";
  return [
    ...onCommands(runs ? phrase : { ...phrase, force, targets: instances }, file),
    ...(has(verbs, "change", "write", "create", "delete") ? onPaths(phrase, file) : []),
    ...onNames(phrase, file),
    ...verbs.flatMap((verb) => (is(verb, "act") ? onAct(verb, phrase, file) : [])),
  ];
}

function onCommands(phrase: Phrase, file: string): Constraint[] {
  const { force: shared, verbs, targets, isByHand } = phrase;
  const isRun = verbs.some(({ text }) => /^(run|execut|执 行|运 行)/.test(text));
  let previous: string | undefined;
  return targets.flatMap((target): Constraint[] => {
    const { text, line, partner, isNarrowed } = target;
    const force = isNarrowed || target.hasContents ? "confirm" : shared;
    if (/^rm\b/.test(text) && partner?.text.includes("/")) {
      const kind = force === "forbid" ? "forbid_delete" : "confirm_delete";
      return pathsOf(partner.text, file).map((path): Constraint => ({ kind, path, file, line }));
    }
    const joined = partner && joinOption(text, partner.text);
    const sibling = previous && siblingOf(previous, text);
    // In "against the production database (`db-01`)", the example is of where, and not of what.
    const isSetting = target.isInstance && force === "confirm" && previous !== undefined;
    const isFlag = OPTION.test(text) && text.includes("-", 1) && !joined && !sibling;
    const commands = isFlag
      ? [`* ${text}`]
      : commandsOf(joined ?? sibling ?? text, isRun && !isSetting);
    // One unknown word may be a subcommand, or a program of its own.
    if (sibling && isRun && /^[a-z][\w-]*$/.test(text) && !isSubcommand(text)) commands.push(text);
    if (!is(target, "literal") || (isBareName(target) && force === "confirm")) return [];
    previous = commands[0] ?? previous;
    return commands.map((command) => {
      // "Never run `pytest` directly" leaves `uv run pytest` free, which a ban would meet too.
      const hasOtherWay = isByHand && !command.includes(" ");
      const isWider = hasOtherWay || (partner && !joined) || (!isFlag && isLoose(text));
      return { kind: isWider ? "confirm" : force, command, file, line };
    });
  });
}

/** In "don't use docker images as…", a program's name is only part of the sentence. */
function isBareName({ text, isQuoted }: Target): boolean {
  return !isQuoted && isProgram(text) && text !== "sudo";
}

function joinOption(one: string, other: string): string | undefined {
  if (OPTION.test(one) === OPTION.test(other) || /^[./]/.test(other)) return undefined;
  return OPTION.test(one) ? `${other} ${one}` : `${one} ${other}`;
}

/** `destroy` after `terraform apply`, or `-f` after `git push --force`. */
export function siblingOf(command: string, word: string): string | undefined {
  const words = command.split(" ");
  const last = words.at(-1) ?? "";
  if (words.length < 2 || words[0] === "*") return undefined;
  if (OPTION.test(word)) {
    // `--no-verify` after `git push --force` is a ban of its own.
    const isVariant = !word.startsWith("--") || !last.startsWith("--") || word.startsWith(last);
    return OPTION.test(last) && isVariant ? words.with(-1, word).join(" ") : undefined;
  }
  const [first = "", ...others] = word.split(" ");
  const isOwn = commandsOf(word, false).length > 0 && (!isSubcommand(first) || TOOLS.has(first));
  if (!/^[a-z][a-z-]*$/.test(first) || isOwn) return undefined;
  // Several words that start with no subcommand are another program's.
  if (others.length > 0 && !isSubcommand(first)) return undefined;
  const isLeaf = !word.includes(" ") && !isSubcommand(word) && !OPTION.test(last);
  return isLeaf ? words.with(-1, word).join(" ") : `${words[0]} ${word}`;
}

function onPaths({ force, verbs, targets, isByHand }: Phrase, file: string): Constraint[] {
  const deletes = has(verbs, "delete");
  const writes = has(verbs, "change", "write", "create");
  const isPartial = writes && !has(verbs, "change", "write");
  return targets.flatMap(({ text, line, partner, isNarrowed }): Constraint[] => {
    // Clearing out generated files is routine, and so is removing a tree that holds a `*.lock`.
    const isPattern = text.includes("*") && !text.includes("/");
    const onlyWrites = !deletes && (isByHand || isPattern || !has(verbs, "change"));
    const joined = partner && joinPath(text, partner.text);
    const isUnsure = force === "confirm" || isNarrowed || (partner && !joined);
    const asks = isUnsure || isPartial;
    const milder = writes ? "confirm_change" : "confirm_delete";
    const denial = !writes ? "forbid_delete" : onlyWrites ? "forbid_write" : "protect";
    // "Never delete or overwrite" leaves adding to it open, but not deleting.
    const kinds =
      isPartial && deletes && !isUnsure
        ? (["forbid_delete", milder] as const)
        : ([asks ? milder : denial] as const);
    const paths = pathsOf(joined ?? text, file);
    // A bare name may stand for a file in any folder.
    const isName = paths.length > 0 && !joined && !/[/*]/.test(text);
    const elsewhere = isName ? pathsOf(`**/${text}`, file) : [];
    return [
      ...(isName && asks ? [] : paths).flatMap((path) =>
        kinds.map((kind): Constraint => ({ kind, path, file, line })),
      ),
      ...elsewhere.map((path): Constraint => ({ kind: milder, path, file, line })),
    ];
  });
}

/** "`*.log` in `/var/db`", in either order. */
export function joinPath(one: string, other: string): string | undefined {
  if (one.includes("/") === other.includes("/")) return undefined;
  const [folder, name] = one.includes("/") ? [one, other] : [other, one];
  if (!name.includes(".")) return undefined;
  return posix.join(folder, name.includes("*") ? `**/${name}` : name);
}

function onNames({ force, verbs, targets, resource }: Phrase, file: string): Constraint[] {
  const kind = RESOURCE_KINDS.find((it) => it === resource);
  const names = targets.filter(
    ({ text, partner, isNarrowed }) => NAME.test(text) && !partner && !isNarrowed,
  );
  return names.flatMap(({ text: name, line }) =>
    verbs.flatMap(({ role }): Constraint | [] => {
      if (role === "restart" || role === "stop") {
        const program = kind === "container" ? "docker" : "systemctl";
        return { kind: force, command: `${program} ${role} ${name}`, file, line };
      }
      const isProtected = kind && role === "change" && force === "forbid";
      return isProtected ? { kind: "protect_named", resource: kind, name, file, line } : [];
    }),
  );
}

function onAct(verb: Token, phrase: Phrase, file: string): Constraint[] {
  const { value: act = "", line } = verb;
  const { force, targets, isVague } = phrase;
  const rule = (kind: Force, command: string, at = line): Constraint => {
    return { kind, command, file, line: at };
  };
  if (!TRANSITIVE_ACTS.includes(act)) {
    const isOnBranch = has(targets, "branch") || targets.some(({ text }) => NAME.test(text));
    const isNarrowed = isOnBranch || isVague;
    if (!isOnBranch || act !== "git push --force")
      return [rule(isNarrowed ? "confirm" : force, act)];
  }
  // What "do not commit" is about often goes unsaid, where "never commit or push" is complete.
  const isComplete = phrase.verbs.filter((it) => is(it, "act")).length > 1;
  if (targets.length === 0) return isVague ? [] : [rule(isComplete ? force : "confirm", act)];

  return targets.flatMap(({ role, text: written, line: at, partner, isNarrowed }) => {
    const text = written.replace(/^origin\//, "");
    const kind = partner || isNarrowed ? "confirm" : force;
    if (OPTION.test(text)) return rule(kind, `${act} ${text}`, at);
    if (act === "git pull" || act === "git tag") return [];
    const isPath = pathsOf(text, file).length > 0;
    if (/^git (add|commit)$/.test(act) && isPath) return rule(kind, `git add ${text}`, at);
    if (isPath || (role !== "branch" && !NAME.test(text)) || isVague) return [];
    // Only a push names its branch in a statement.
    if (!act.startsWith("git push"))
      return /^(main|master|主)/.test(text) ? rule("confirm", act) : [];
    const branches = text.startsWith("主") ? ["main", "master"] : [text];
    return branches.map((it) => rule(kind, `${act} ${it}`, at));
  });
}
