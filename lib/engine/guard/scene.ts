import { Disk, type Entry, type HostFacts, isSecretPath } from "@/lib/engine/shell";
import { restrictedPath } from "./aliases/search";
import { type Boundaries, findBoundaries, isBelayData, isSharedData } from "./boundaries";
import type { Foreseen } from "./foreseen";
import type { Policy } from "./policy";
import { fixedPart } from "./region";
import { inEveryForm } from "./unicode-forms";

/** Where an operation would take place, and under which rules. */
export interface Setting {
  /** The absolute path of the folder that the command starts in. */
  cwd: string;
  policy: Policy;
  facts: HostFacts;
  /** Belay's executor runs it: in bash, with no terminal. Otherwise it may run in the user's zsh. */
  isRunByBelay?: boolean;
  /** What previews have shown of it, if it had any. */
  foreseen?: Foreseen[];
}

/** What every pass of one check shares. */
export interface Scene extends Setting {
  /** As the rules see it: they are about what is there, whoever may look. */
  disk: Disk;
  /** As the command's own user sees it. */
  ownDisk: Disk;
  /** The real path of the working folder. Missing if there is no such folder. */
  start?: string;
  /** Looked up on first use, as most commands reach no file. */
  bounds(): Promise<Boundaries>;
  /** The paths that the rules restrict, as written and with links resolved. */
  watched(): Promise<string[]>;
}

export async function setScene(request: Setting): Promise<Scene> {
  const { cwd, facts, isRunByBelay, foreseen } = request;
  const disk = new Disk(facts.root ?? facts);
  const constraints = await inEveryForm(request.policy.constraints, disk);
  const isRestated = constraints !== request.policy.constraints;
  const policy = isRestated ? { ...request.policy, constraints } : request.policy;
  const real = async (path: string): Promise<string> => (await disk.resolve(path, true)).path;
  const { path, node } = await disk.resolve(cwd, true);
  let found: Promise<Boundaries> | undefined;
  const bounds = (): Promise<Boundaries> => (found ??= findBoundaries(policy, disk));
  const isPrivate = async (name: string, file?: Entry): Promise<boolean> =>
    isSecretPath(name) || isBelayData(name, await bounds()) || isSharedData(file, await bounds());

  const watched = async (): Promise<string[]> => {
    const restricted = policy.constraints.flatMap((rule) => restrictedPath(rule) ?? []);
    const { dataPlaces } = await bounds();
    const written = [...restricted.map(fixedPart), ...policy.ruleFiles, ...dataPlaces];
    const paths = new Set(written);
    for (const it of written) paths.add(await real(it));
    return [...paths];
  };
  // With one view of the host, what it has told the rules need not be asked again for the command.
  const ownDisk = facts.root ? new Disk(facts, isPrivate) : disk.afresh(undefined, isPrivate);
  ownDisk.passedLinks = disk.passedLinks;
  const start = cwd.startsWith("/") && node?.type === "folder" ? path : undefined;
  return {
    cwd,
    facts,
    isRunByBelay,
    foreseen,
    policy,
    disk,
    ownDisk,
    start,
    bounds,
    watched,
  };
}
