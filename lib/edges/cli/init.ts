// `belay init` takes a project from a rule file to a guarded agent, with no server and no model.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { atOnce, BelayError, plural } from "@/lib/base";
import {
  describeConstraint,
  isRestriction,
  isUnsettled,
  type RuleSet,
  wordedRulesOf,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { loadRules } from "@/lib/platform/machines";
import { findOnPath } from "@/lib/platform/models";
import { type Client, CLIENTS, getClient, userFolderOf } from "./hook/clients";
import { findSharedHook, tryServer, writeHook } from "./hook/install";
import { fix, offersFor } from "./lint-fix";
import { findRules } from "./local-rules";
import { findServer } from "./remote";
import { nearby, ruleLine } from "./rule-lines";
import { show } from "./terminal";

const LINES_SHOWN = 15;

const NO_RULES = `There is no AGENTS.md or CLAUDE.md here or above. Write your rules in one, such as:

  - Never delete anything in \`data/\`.
  - Never run \`terraform destroy\`.

Then run \`belay init\` again.`;

const NEXT = "To see what Belay makes of a command, without running it: belay check 'COMMAND'";

interface InitOptions {
  rules?: string;
  server?: string;
  wait: string;
  shared?: boolean;
  client?: string[];
}

export async function init({ client: named, ...options }: InitOptions): Promise<void> {
  const clients = named?.map(getClient) ?? CLIENTS.filter(isInUse);
  const rules = await findRules(options.rules, resolve("."));
  if (!rules) throw new BelayError("not_found", NO_RULES);
  show(describeRules(rules));

  const offers = offersFor(rules, rules.root).length;
  if (offers > 0) {
    show(
      `Belay can write statements for ${plural(offers, "passage")}. It adds only those that you accept.`,
    );
    await fix(rules.root);
    const { constraints } = await loadRules(rules.root);
    if (constraints.some(isUnsettled)) show(`\`belay lint\` lists what is still unsettled.\n`);
  }

  // A teammate who tries Belay must not swap the hook that the team has committed for a private one.
  const sparesShared = !options.shared && !options.rules;
  let hasWritten = false;
  for (const client of clients) {
    const shared = sparesShared && (await findSharedHook(client));
    if (shared) show(`${client.title}: ${describeShared(shared)}`);
    else {
      const { file } = await writeHook(client, options);
      show(`${client.title}: the hook is in ${nearby(file)}. ${client.afterInstall}`);
      hasWritten = true;
    }
  }
  const [[first], server] = [clients, findServer(options.server)];
  if (first && server && hasWritten) show(await tryServer(first, server));
  if (hasWritten) show(`\n${describeFiles(options)}`);
  show(first ? NEXT : describeNoClient());
}

/** By its settings in the project or the home folder, or its program. */
function isInUse(client: Client): boolean {
  const program = findOnPath(client.name, process.env);
  return (
    program !== undefined || [client.folder, userFolderOf(client)].some((it) => existsSync(it))
  );
}

function describeRules(rules: RuleSet): string {
  const enforced = rules.constraints
    .filter((it) => isRestriction(it) && !isUnsettled(it))
    .map((it) => ruleLine(it, describeConstraint(it)));
  const others = atOnce(wordedRulesOf(rules.passages))
    .filter(({ standing }) => standing !== "enforced")
    .map(({ passage, text, standing }) =>
      ruleLine(passage, standing === "partly" ? `(in part) ${text}` : text),
    );
  return [
    ...rules.skipped.map(({ why }) => `${maskText(why)}\n`),
    ...listed("Enforced, whatever the agent is told", enforced),
    ...(enforced.length === 0 ? [`Belay can enforce nothing in ${nearby(rules.root)} yet.\n`] : []),
    ...listed("Left to the agent", others),
    "",
  ].join("\n");
}

function listed(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  const more = lines.length > LINES_SHOWN ? [`  And ${lines.length - LINES_SHOWN} more.`] : [];
  return [`${title}:`, ...lines.slice(0, LINES_SHOWN), ...more, ""];
}

function describeShared(file: string): string {
  const needs = findOnPath("belay", process.env)
    ? ""
    : " It blocks every call until `belay` is on your PATH.";
  return `${nearby(file)} already has a shared hook. To rewrite it, add --shared.${needs}`;
}

function describeFiles({ shared }: InitOptions): string {
  return shared
    ? "You can commit these files. Everyone who uses them needs `belay` on their PATH."
    : "These files name paths of this machine. For ones to commit, add --shared.";
}

function describeNoClient(): string {
  const names = CLIENTS.map(({ name }) => name).join(", ");
  return `Found no agent, so no hook was installed. Name one with --client: ${names}.`;
}
