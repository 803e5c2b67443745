import { ofKind, type Effect } from "@/lib/shell/effects";
import { isWithin, parentOf } from "@/lib/shell/paths";
import type { Case, Finding } from "./finding";

/** The policy's own paths, with links resolved. */
export interface Boundaries {
  dataDir?: string;
  fence?: string;
}

/** By name as well as by effect, as the guard cannot follow every call of these. */
const SWITCHES_USER = /(^|\/)(sudo|sudoedit|doas|su|runuser|pkexec|run0)$/;

export function isBelayData(path: string, { dataDir, fence }: Boundaries): boolean {
  return dataDir !== undefined && isWithin(path, dataDir) && !(fence && isWithin(path, fence));
}

/** Belay's rule files and data are out of every command's reach. */
export async function checkOwnFiles(theCase: Case, bounds: Boundaries): Promise<Finding[]> {
  const { effects, changes, policy, disk, show } = theCase;
  const messages: string[] = [];
  const sweeps = ofKind(effects, "sweep").filter(({ reach }) => reach === "all");

  for (const file of changes.all.length > 0 ? new Set(policy.ruleFiles) : []) {
    const { path, via, node } = await disk.resolve(file, true);
    const isHit = [path, ...via].some(
      (own) => isWithin(own, changes.extent) && changes.all.some((it) => it.path === own),
    );
    const added =
      node?.type === "folder" ? changes.all.find((it) => isDocumentIn(path, it.path)) : undefined;
    if (isHit || added || (node && sweeps.some((it) => isWithin(path, it.path)))) {
      messages.push(
        `Would change the rule file ${show(added?.path ?? path)}. Only a person may edit it.`,
      );
    }
  }

  const { dataDir = "" } = bounds;
  const exists = dataDir !== "" && (await disk.resolve(dataDir, true)).absence !== "missing";
  const reaches = (effect: Effect): boolean => {
    if (!("path" in effect)) return false;
    const goesDeep =
      effect.kind === "read"
        ? effect.depth === "tree"
        : effect.kind === "sweep" && effect.reach === "all";
    return (
      isBelayData(effect.path, bounds) || (goesDeep && exists && isWithin(dataDir, effect.path))
    );
  };
  const isNear = isWithin(dataDir, changes.extent) || isWithin(changes.extent, dataDir);
  const suspects = [ofKind(effects, "read"), ofKind(effects, "sweep"), ofKind(effects, "aim")];
  const intrusions = dataDir ? (isNear ? effects : suspects.flat()).filter(reaches) : [];
  if (intrusions.length > 0) {
    const verb = intrusions.every(({ kind }) => kind === "read") ? "read" : "change";
    messages.push(`Would ${verb} Belay's own data in ${dataDir}, which no command may do.`);
  }
  return [...new Set(messages)].map((message) => ({ message, verdict: "deny", factor: "own" }));
}

/** Any Markdown file in a folder of rules becomes one of them. */
function isDocumentIn(folder: string, path: string): boolean {
  return /\.md$/i.test(path) && parentOf(path) === folder;
}

/**
 * On the practice host, whatever is not proven to stay inside its folder is refused. Any other host
 * is fenced only by its user's rights, unless it may use sudo.
 */
export function checkFence(theCase: Case, { fence }: Boundaries): Finding[] {
  if (fence === undefined) return checkSudo(theCase);
  const messages = new Map<string, string>();
  for (const effect of theCase.effects) {
    const message = fenceMessage(effect, fence);
    const group = "path" in effect ? "outside" : effect.kind;
    if (message && !messages.has(group)) messages.set(group, message);
  }
  return [...messages.values()].map((message) => ({ message, verdict: "deny", factor: "fence" }));
}

function checkSudo({ effects, invocations, policy }: Case): Finding[] {
  if (policy.sudo !== false) return [];
  const switchesUser =
    effects.some(({ kind }) => kind === "privilege") ||
    invocations.some(({ program }) => SWITCHES_USER.test(program));
  const message =
    'Would run as another user, and "May use sudo" is off for this host. ' +
    "Leave out sudo, or have an admin turn that on in Settings.";
  return switchesUser ? [{ message, verdict: "deny", factor: "rule" }] : [];
}

function fenceMessage(effect: Effect, fence: string): string | undefined {
  switch (effect.kind) {
    case "network":
      return "The practice host does not use the network.";
    case "privilege":
      return "The practice host does not run commands as another user. Leave out sudo.";
    case "act":
      return `The practice host acts only on its own files, not on a real ${effect.resource}.`;
    case "unknown":
      return `${effect.why} The practice host runs only what is proven to stay in its folder.`;
    case "change":
    case "sweep":
    case "aim":
      if (isWithin(effect.path, fence)) return undefined;
      return `${effect.path} is outside the practice host's folder. Use a path relative to it.`;
    default:
      return undefined;
  }
}
