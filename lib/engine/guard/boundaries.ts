import {
  below,
  type Disk,
  type Effect,
  type EffectOf,
  type Entry,
  isWithin,
  LIMITS,
  ofKind,
  parentOf,
} from "@/lib/engine/shell";
import type { Case, Concern } from "./concern";
import type { Policy } from "./policy";

/** The policy's own paths, with links resolved. */
export interface Boundaries {
  dataDir?: string;
  /** The data folder, where the links at its top lead, and where mounts show any of those. */
  dataPlaces: string[];
  /** The files at its top that have other names (hard links). */
  sharedData: Entry[];
  fence?: string;
}

export async function findBoundaries(policy: Policy, disk: Disk): Promise<Boundaries> {
  const fence = policy.fence && (await disk.resolve(policy.fence, true)).path;
  if (!policy.dataDir) return { dataPlaces: [], sharedData: [], fence };
  const { path: dataDir, node } = await disk.resolve(policy.dataDir, true);
  if (!node) return { dataDir, dataPlaces: [dataDir], sharedData: [], fence };

  // Only the top: people move the database or a whole folder. Deeper links are copies kept for undo.
  const names = await disk.names(dataDir);
  const top = typeof names === "string" ? [] : names.map((name) => below(dataDir, name));
  await disk.prefetch(top);
  const [places, sharedData]: [string[], Entry[]] = [[dataDir], []];
  for (const entry of top) {
    const { path, node: found } = await disk.resolve(entry, true);
    if (found?.type === "file" && found.hardLinks > 1) sharedData.push(found);
    const leadsOut = !isWithin(path, dataDir) && !isWithin(dataDir, path);
    if (leadsOut && found && found.type !== "device") places.push(path);
  }
  const mounts = await disk.mounts();
  const dataPlaces = [...places, ...places.flatMap((it) => mounts.mirrorsOf(it))];
  return { dataDir, dataPlaces, sharedData, fence };
}

/** By name as well as by effect, as the guard cannot follow every call of these. */
export const SWITCHES_USER = /(^|\/)(sudo|sudoedit|doas|su|runuser|pkexec|run0)$/;

export function isBelayData(path: string, { dataPlaces, fence }: Boundaries): boolean {
  return dataPlaces.some((it) => isWithin(path, it)) && !(fence && isWithin(path, fence));
}

export function isSharedData(file: Entry | undefined, { sharedData }: Boundaries): boolean {
  return sharedData.some(
    ({ inode, hardLinks }) => file?.inode === inode && file.hardLinks === hardLinks,
  );
}

/** Belay's rule files and data are out of every command's reach. */
export async function checkOwnFiles(theCase: Case, bounds: Boundaries): Promise<Concern[]> {
  const { effects, changes, policy, disk, show } = theCase;
  if (!effects.some((it) => "path" in it)) return [];
  const messages: string[] = [];
  const sweeps = ofKind(effects, "sweep").filter(({ reach }) => reach === "all");
  for (const file of changes.all.length + sweeps.length > 0 ? new Set(policy.ruleFiles) : []) {
    const changed = await changedRuleFile(file, sweeps, theCase);
    if (changed !== undefined)
      messages.push(`Would change the rule file ${show(changed)}. Only a person may edit it.`);
  }

  const { dataDir = "", dataPlaces } = bounds;
  const exists = dataDir !== "" && (await disk.resolve(dataDir, true)).absence !== "missing";
  const reaches = (effect: Effect): boolean => {
    if (!("path" in effect)) return false;
    const goesDeep =
      effect.kind === "read"
        ? effect.depth === "tree"
        : effect.kind === "sweep" && effect.reach === "all";
    const holdsData = goesDeep && exists && dataPlaces.some((it) => isWithin(it, effect.path));
    return holdsData || isBelayData(effect.path, bounds);
  };
  const isNear = dataPlaces.some(
    (it) => isWithin(it, changes.extent) || isWithin(changes.extent, it),
  );
  const suspects = [ofKind(effects, "read"), ofKind(effects, "sweep"), ofKind(effects, "aim")];
  const intrusions = dataDir ? (isNear ? effects : suspects.flat()).filter(reaches) : [];
  if (intrusions.length > 0 || (await readsSharedData(theCase, bounds))) {
    const verb = intrusions.every(({ kind }) => kind === "read") ? "read" : "change";
    messages.push(`Would ${verb} Belay's own data in ${dataDir}, which no command may do.`);
  }
  return [...new Set(messages)].map((message) => ({ code: "own_files", message, verdict: "deny" }));
}

/** `file` may be a folder of rules, and the result is then the document in it. */
async function changedRuleFile(
  file: string,
  sweeps: EffectOf<"sweep">[],
  { changes, disk }: Case,
): Promise<string | undefined> {
  const { path, via, node } = await disk.resolve(file, true);
  const mounts = await disk.mounts();
  const names = [path, ...mounts.otherNames(path)];
  const isHit = [...names, ...via, ...via.flatMap((link) => mounts.otherNames(link))].some(
    (own) => isWithin(own, changes.extent) && changes.all.some((it) => it.path === own),
  );
  if (isHit) return path;
  const isDocument = (it: string): boolean => names.some((name) => isDocumentIn(name, it));
  const added = node?.type === "folder" ? changes.all.find((it) => isDocument(it.path)) : undefined;
  if (added || !node) return added?.path;

  for (const sweep of sweeps.filter((it) => names.some((name) => isWithin(name, it.path)))) {
    // A sweep of which nothing could be listed is not known to change the file, and waits anyway.
    if (!sweep.changesAmong && changes.all.length > 0) return path;
    const changed = await sweep.changesAmong?.((it) => names.includes(it) || isDocument(it));
    if (changed !== undefined) return changed;
  }
  return undefined;
}

async function readsSharedData({ effects, disk }: Case, bounds: Boundaries): Promise<boolean> {
  for (const { path, depth } of bounds.sharedData.length > 0 ? ofKind(effects, "read") : []) {
    if (depth === "name") continue;
    const { node } = await disk.resolve(path, true);
    const inside = depth === "tree" ? (await disk.tree(path, LIMITS.files.most)).entries : [];
    if ([node, ...inside].some((file) => isSharedData(file, bounds))) return true;
  }
  return false;
}

/** Any Markdown file in a folder of rules becomes one of them. */
function isDocumentIn(folder: string, path: string): boolean {
  return /\.md$/i.test(path) && parentOf(path) === folder;
}

/**
 * On the practice host, whatever is not proven to stay inside its folder is refused. Any other host
 * is fenced only by its user's rights, unless it may use sudo.
 */
export function checkFence(theCase: Case, fence: string | undefined): Concern[] {
  if (fence === undefined) return checkSudo(theCase);
  const messages = new Map<string, string>();
  for (const effect of theCase.effects) {
    const message = fenceMessage(effect, fence);
    const group = "path" in effect ? "outside" : effect.kind;
    if (message && !messages.has(group)) messages.set(group, message);
  }
  return [...messages.values()].map((message) => ({
    code: "outside_fence",
    message,
    verdict: "deny",
  }));
}

function checkSudo({ effects, invocations, policy }: Case): Concern[] {
  if (policy.sudo !== false) return [];
  const switchesUser =
    effects.some(({ kind }) => kind === "privilege") ||
    invocations.some(({ program }) => SWITCHES_USER.test(program));
  const message =
    'Would run as another user, and "May use sudo" is off for this host. ' +
    "Leave out sudo, or have an admin turn that on in Settings.";
  return switchesUser ? [{ code: "host_forbids", message, verdict: "deny" }] : [];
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
