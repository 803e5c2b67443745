import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { BelayError, decodeText, isBelayError, messageOf, systemCode } from "@/lib/base";
import { writeSources } from "@/lib/platform/machines";
import { commandOf } from "../command-line";
import { findRules } from "../local-rules";
import { PACKAGE_ROOT } from "../package-root";
import { findServer, toOrigin } from "../remote";
import { show } from "../terminal";
import { type Client, getClient, userFolderOf } from "./clients";
import { sync } from "./courier";
import { GRACE_SECONDS, readWait } from "./wait";
import { openCodePlugin } from "./opencode-plugin";
import { withEntries } from "./settings-file";

interface InstallOptions {
  rules?: string;
  server?: string;
  wait: string;
  global?: boolean;
  shared?: boolean;
}

/** With no path before it, in a client's settings or in OpenCode's plugin. */
const SHARED_COMMAND = /"belay(?: |", ?")hook\b/;

/** `belay hook install CLIENT`. */
export async function installHook(name: string, options: InstallOptions): Promise<void> {
  const client = getClient(name);
  const { file, rulesFile } = await writeHook(client, options);
  console.log(`The hook is in ${file}. ${client.afterInstall}`);
  console.log(`Its rules are ${rulesFile ?? "the nearest AGENTS.md or CLAUDE.md, if any"}.`);
  if (options.shared)
    console.log("You can commit it. Everyone who uses it needs `belay` on their PATH.");
  else if (!options.global)
    console.log("It names paths of this machine. For one to commit, add --shared.");
  const server = findServer(options.server);
  if (server) show(await tryServer(client, server));
}

/** Says whether the hook would reach its server from here. The hook stays installed either way. */
export async function tryServer(client: Client, server: string): Promise<string> {
  if (!process.env.BELAY_KEY) return "Set BELAY_KEY to an agent key where the agent starts.";
  return sync({ client, origin: toOrigin(server) }).then(
    () => "The server accepts BELAY_KEY. The agent needs it in its environment too.",
    (error: unknown) => `The hook cannot use its server yet. ${messageOf(error)}`,
  );
}

/** The file in which this project has the client's hook as `--shared` writes it. */
export async function findSharedHook(client: Client): Promise<string | undefined> {
  const file = resolve(client.folder, client.settingsFile);
  return SHARED_COMMAND.test(await readSettings(file)) ? file : undefined;
}

export async function writeHook(
  client: Client,
  options: InstallOptions,
): Promise<{ file: string; rulesFile?: string }> {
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
  const argv = [
    ...[...belay, "hook", client.name],
    ...(rules ? ["--rules", rules.root] : []),
    ...(server ? ["--server", toOrigin(server)] : []),
    ...["--wait", String(wait)],
  ];

  const file = resolve(options.global ? userFolderOf(client) : client.folder, client.settingsFile);
  const text =
    client.settingsForm === "plugin"
      ? openCodePlugin(argv)
      : withEntries(
          await readSettings(file),
          file,
          client,
          entriesFor(client, commandOf(argv), wait),
        );
  await writeSources([{ file, text }]);
  return { file, rulesFile: rules?.root };
}

/** By event. */
function entriesFor(client: Client, command: string, wait: number): [string, object][] {
  // Clients let a call through on any other failure, such as Node or Belay having moved.
  const before = { type: "command", command: `${command} || exit 2` };
  const after = { type: "command", command, ...client.describeHook(GRACE_SECONDS, true) };
  return [
    [client.event, { ...before, ...client.describeHook(wait + 2 * GRACE_SECONDS, false) }],
    ...client.afterEvents.map((event): [string, object] => [event, after]),
  ];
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
