// `deny`, `ask` and `allow` name what is done and to what, such as "delete namespaces, pvcs".
import { DEEDS, kindNamed, THING_KINDS, type ThingKind } from "@/lib/engine/shell";
import { type Field, itemsOf, mistake, oneName, onPath } from "./fields";
import { offerInstead } from "./nearest";
import type { Constraint, EffectRule } from "./types";

export const VERDICTS = ["deny", "ask", "allow"] as const;
type Verdict = (typeof VERDICTS)[number];
type Action = EffectRule["action"] | "write";
type PathKind = Exclude<Extract<Constraint, { path: string }>["kind"], "limit" | `keep_${string}`>;

const ACTIONS: Action[] = ["change", "read", "write", ...DEEDS];
const SYNONYMS = new Map<string, Action[]>([
  ["drop", ["delete"]],
  ["remove", ["delete"]],
  ["edit", ["update"]],
  ["reboot", ["restart"]],
  ["apply", ["create", "update"]],
]);

/** On a path these say what the statements about paths do, and so compile to the same. */
const ON_PATHS: Record<Verdict, Partial<Record<Action, PathKind[]>>> = {
  deny: {
    change: ["protect"],
    delete: ["forbid_delete"],
    write: ["forbid_write"],
    read: ["forbid_read"],
  },
  ask: { change: ["confirm_change"], delete: ["confirm_delete"], read: ["confirm_read"] },
  allow: {
    change: ["allow_write", "allow_delete"],
    delete: ["allow_delete"],
    write: ["allow_write"],
  },
};

/** Actions that no tool does to other kinds. */
const ONLY_ON: Partial<Record<Action, RegExp>> = {
  read: /^secret$/,
  write: /^file$/,
  reload: /^(service|firewall)$/,
  install: /^(package|release)$/,
  scale: /^(deployment|statefulset|replicaset|service|container)$/,
  start: /^(service|container|machine)$/,
  restart: /^(service|container|machine|deployment|statefulset|daemonset)$/,
  stop: /^(service|container|machine|process|database|pod|node|deployment|statefulset|replicaset)$/,
};
const ON_FILES: Action[] = ["change", "delete", "write"];

/** One constraint for each action on each thing. */
export function compileByEffect(subject: Field, details: Field[]): Constraint[] {
  const verdict = subject.key as Verdict;
  const stray = details.find(({ key }) => key !== "named");
  if (stray)
    throw mistake(
      stray,
      `"${stray.key}" does not go with "${verdict}". ${offerInstead(stray.key, ["named", "in", "at", "using", "outside", "unless_with", "unless_after", "decided_by"])}`,
    );

  const words =
    subject.value
      .match(/(?:all|every) +rows?|(?:\\.|[^\s,])+/gi)
      ?.filter((it) => !/^(and|or)$/i.test(it)) ?? [];
  const count = words.findIndex((it) => !actionsNamed(it));
  const actions = words.slice(0, count).flatMap((it) => actionsNamed(it) ?? []);
  if (count === -1)
    throw mistake(
      subject,
      `"${subject.value}" does not say to what. Add a kind, a path or "anything".`,
    );
  if (count === 0 && !/^anything$/i.test(subject.value)) {
    const hint = offerInstead(words[0] ?? "", ACTIONS);
    throw mistake(
      subject,
      `"${words[0]}" is not an action. ${hint} To name a command, use forbid, confirm or allow_run.`,
    );
  }
  const names = details.flatMap(itemsOf);
  return (count === 0 ? (["change"] as const) : actions).flatMap((action) =>
    words.slice(count).flatMap((word) => {
      const field = { ...subject, value: word };
      return word.includes("/") ? onPlace(field, action, names) : onKind(field, action, names);
    }),
  );
}

function actionsNamed(word: string): Action[] | undefined {
  const lower = word.toLowerCase();
  const stems = [
    lower,
    lower.replace(/ing$/, ""),
    lower.replace(/ing$/, "e"),
    lower.replace(/.ing$/, ""),
  ];
  return stems
    .map((it) => SYNONYMS.get(it) ?? ACTIONS.filter((action) => action === it))
    .find(({ length }) => length > 0);
}

function onPlace(field: Field, action: Action, [name]: Field[]): Constraint[] {
  if (name) throw mistake(name, `"named" does not go with a path. Put the name in the path.`);
  const known = ON_PATHS[field.key as Verdict];
  const kinds = known[action];
  if (kinds) return kinds.map((kind) => ({ kind, ...onPath(field) }));
  throw mistake(
    field,
    `"${field.key}" cannot "${action}" a path. Use one of: ${Object.keys(known).join(", ")}.`,
  );
}

function onKind(field: Field, action: Action, names: Field[]): Constraint[] {
  const { file, line, value } = field;
  const thing = /^anything$/i.test(value) ? "anything" : kindNamed(value.replace(/ +/, " "));
  if (!thing) {
    const hint = `${offerInstead(value.replace(/s$/, ""), THING_KINDS)} A path needs a slash, as in ./${value}, and a name goes on the next line, after "named:".`;
    throw mistake(field, `"${value}" is not a kind of thing. ${hint}`);
  }
  if (!canBeDone(action, thing)) {
    const fix = action === "read" ? 'Name a path or "secrets".' : 'Use "change" for any change.';
    throw mistake(
      field,
      `no command can "${action} ${value}", so this would match nothing. ${fix}`,
    );
  }
  if (names[0] && (thing === "anything" || thing === "file" || action === "read"))
    throw mistake(
      names[0],
      `"named" does not go with "${action} ${value}". Name a path, or another kind.`,
    );
  const kind = `${field.key as Verdict}_effect` as const;
  const rule = { kind, file, line, action: action === "write" ? "update" : action, thing } as const;
  return names.length > 0 ? names.map((it) => ({ ...rule, named: oneName(it, thing) })) : [rule];
}

export function canBeDone(action: Action, thing: ThingKind | "anything"): boolean {
  if (thing === "file") return ON_FILES.includes(action);
  if (thing === "anything") return action !== "read" && action !== "write";
  return ONLY_ON[action]?.test(thing) ?? true;
}

/** "delete namespaces", as a statement would say it. */
export function spellEffect({ action, thing }: EffectRule): string {
  const deed = thing === "file" && action === "update" ? "write" : action;
  if (/^(anything|infrastructure|state)$/.test(thing)) return `${deed} ${thing}`;
  return `${deed} ${thing.replace(/y$/, "ie").replace(/(s|ch)$/, "$1e")}s`;
}
