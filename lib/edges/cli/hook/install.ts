import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { BelayError, decodeText, fieldsOf, isBelayError, systemCode } from "@/lib/base";
import { writeSources } from "@/lib/platform/machines";
import { commandOf } from "../command-line";
import { findRules } from "../local-rules";
import { PACKAGE_ROOT } from "../package-root";
import { findServer, toOrigin } from "../remote";
import { getClient, userFolderOf } from "./clients";
import { GRACE_SECONDS, readWait } from "./hook";

interface InstallOptions {
  rules?: string;
  server?: string;
  wait: string;
  global?: boolean;
  shared?: boolean;
}

/** Knows Belay's hook wherever Belay was installed. */
const OWN_COMMAND = /\bbelay(?:\.m?js)?['"]? hook (?:claude|codex|gemini)\b/;

/** `belay hook install CLIENT`. */
export async function installHook(name: string, options: InstallOptions): Promise<void> {
  const client = getClient(name);
  const wait = readWait(options.wait);
  const server = findServer(options.server);
  if (options.shared && (options.rules || options.global))
    throw new BelayError(
      "invalid",
      "--shared goes by each checkout's own rules. Leave out --rules and --global.",
    );
  // Named in the entry, so that a command in another folder still meets this project's rules.
  const isNamed = !options.shared && (options.rules || !options.global);
  const rules = isNamed ? await findRules(options.rules, resolve(".")) : undefined;
  const belay = options.shared
    ? ["belay"]
    : [process.execPath, join(PACKAGE_ROOT, "bin/belay.mjs")];
  const command = commandOf([
    ...[...belay, "hook", client.name],
    ...(rules ? ["--rules", rules.root] : []),
    ...(server ? ["--server", toOrigin(server)] : []),
    ...["--wait", String(wait)],
  ]);

  const file = resolve(options.global ? userFolderOf(client) : client.folder, client.settingsFile);
  let text = await readSettings(file);
  for (const event of [client.event, ...client.afterEvents]) {
    const isAfter = event !== client.event;
    const entry = {
      type: "command",
      // Clients let a call through on any other failure, such as Node or Belay having moved.
      command: isAfter ? command : `${command} || exit 2`,
      ...client.describeHook(isAfter ? GRACE_SECONDS : wait + 2 * GRACE_SECONDS, isAfter),
    };
    text = withHook(
      text,
      file,
      { event, tools: [...client.shellTools, ...client.otherTools] },
      entry,
    );
  }
  await writeSources([{ file, text }]);
  console.log(`The hook is in ${file}. ${client.afterInstall}`);
  console.log(`Its rules are ${rules?.root ?? "the nearest AGENTS.md or CLAUDE.md, if any"}.`);
  if (options.shared)
    console.log("You can commit it. Everyone who uses it needs `belay` on their PATH.");
  else if (!options.global)
    console.log("It names paths of this machine. For one to commit, add --shared.");
  if (server) console.log(`Set BELAY_KEY to an agent key where ${client.title} starts.`);
}

async function readSettings(file: string): Promise<string> {
  try {
    return decodeText(await readFile(file), file).replace(/\r\n?/g, "\n");
  } catch (error) {
    if (isBelayError(error)) throw error;
    if (systemCode(error) === "ENOENT") return "";
    throw new BelayError("unavailable", `${file} cannot be read (${systemCode(error)}).`);
  }
}

/** Changes only Belay's own entry, and leaves the rest, comments too, as it is. */
function withHook(
  given: string,
  file: string,
  { event, tools }: { event: string; tools: string[] },
  entry: object,
): string {
  const text = given.trim() === "" ? "{}\n" : given;
  const groups = readGroups(text, file, event);
  const formattingOptions = /^\t/m.test(text)
    ? { insertSpaces: false }
    : { insertSpaces: true, tabSize: /^ +(?=")/m.exec(text)?.[0].length ?? 2 };
  const put = (into: string, path: (string | number)[], value: unknown): string =>
    applyEdits(into, modify(into, ["hooks", event, ...path], value, { formattingOptions }));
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
