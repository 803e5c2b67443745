// Edits a client's JSON settings.
import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { BelayError, fieldsOf } from "@/lib/base";
import type { Client } from "./clients";

/** Knows Belay's hook wherever Belay was installed. */
const OWN_COMMAND = /\bbelay(?:\.m?js)?['"]? hook (?:claude|codex|gemini|cursor)\b/;

/** Changes only Belay's own entries, and leaves the rest, comments too, as it is. */
export function withEntries(
  given: string,
  file: string,
  client: Client,
  entries: [string, object][],
): string {
  const empty = client.settingsForm === "flat" ? '{ "version": 1 }\n' : "{}\n";
  return entries.reduce(
    (text, [event, entry]) => withHook(text, file, client, event, entry),
    given.trim() === "" ? empty : given,
  );
}

function withHook(
  text: string,
  file: string,
  client: Client,
  event: string,
  entry: object,
): string {
  const tools = [...client.shellTools, ...client.otherTools];
  const groups = readGroups(text, file, event);
  const formattingOptions = /^\t/m.test(text)
    ? { insertSpaces: false }
    : { insertSpaces: true, tabSize: /^ +(?=")/m.exec(text)?.[0].length ?? 2 };
  const put = (into: string, path: (string | number)[], value: unknown): string =>
    applyEdits(into, modify(into, ["hooks", event, ...path], value, { formattingOptions }));
  if (client.settingsForm === "flat") {
    const own = groups.findIndex((it) => OWN_COMMAND.test(String(fieldsOf(it).command)));
    return put(text, [own], { ...entry, matcher: tools.join("|") });
  }
  const group = { matcher: tools.join("|"), hooks: [entry] };

  for (const [index, { hooks, matcher }] of groups.map(fieldsOf).entries()) {
    const own = [hooks].flat().findIndex((it) => OWN_COMMAND.test(String(fieldsOf(it).command)));
    if (own === -1 || !Array.isArray(hooks)) continue;
    const named = String(matcher || "*").split("|");
    const missing = tools.filter((tool) => !named.includes(tool));
    const updated = put(text, [index, "hooks", own], entry);
    if (missing.length === 0 || named.some((it) => /^\.?\*$/.test(it))) return updated;
    if (hooks.length === 1)
      return put(updated, [index, "matcher"], [...named, ...missing].join("|"));
    // The user's other hooks keep their matcher.
    return put(put(text, [index, "hooks"], hooks.toSpliced(own, 1)), [-1], group);
  }
  return put(text, [-1], group);
}

function readGroups(text: string, file: string, event: string): unknown[] {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  const refuse = (why: string): BelayError =>
    new BelayError("invalid", `${file} ${why}. Nothing was changed.`);
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw refuse(`is not valid JSON: ${printParseErrorCode(errors[0].error)} on line ${line}`);
  }
  const isObject = (it: unknown): boolean =>
    it !== null && typeof it === "object" && !Array.isArray(it);
  const { hooks = {} } = fieldsOf(settings);
  const { [event]: groups = [] } = fieldsOf(hooks);
  if (isObject(settings) && isObject(hooks) && Array.isArray(groups)) return groups;
  throw refuse(`has no place for a list at hooks.${event}`);
}
