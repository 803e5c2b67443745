import { emit, unknown, type Call, type Status } from "../context";
import {
  LOSSES,
  saidOf,
  targetsOf,
  thingsOf,
  type Action,
  type Effect,
  type EffectOf,
  type Invocation,
  type Target,
} from "../effects";
import type { HostFacts } from "../facts";
import { Disk } from "../files/disk";
import { showHoles } from "../holes";
import { UNSEEN_FOLDER } from "../paths";
import { adoptPreviewable } from "../previewable";
import { Scope } from "../scope";
import { isSecretPath, isSecretVariable } from "../secrets";
import { Output } from "../streams";
import { Trace } from "../trace";
import { reportChosenTargets } from "../variables";
import { runScript } from "../walk/script";

/** Another machine, or a container. */
export interface Elsewhere {
  /** As it ends a sentence: "on web1", "in container db". */
  where: string;
  /** What any change made there also changes. */
  targets?: Target[];
  /** The folder that the command starts in, if the call says. */
  cwd?: string;
}

/** A machine about which nothing can be learned. Its environment may well hold secrets. */
const OUT_OF_SIGHT: HostFacts = {
  env: { SECRETS: "" },
  now: async () => Date.now(),
  stat: async (paths) => paths.map(() => "hidden"),
  names: async (folders) => folders.map(() => "hidden"),
  walk: async () => ({ entries: [], gap: "hidden" }),
  readText: async () => undefined,
  list: async () => ({ output: "", error: "it is on another machine" }),
};
const RAW_DEVICE = /^\/dev\/(?!(null|zero|u?random|stdin|kmsg)$)/;

/** Follows shell text, or a program with its arguments, where Belay cannot look at the disk. */
export async function runElsewhere(
  call: Call,
  command: string | string[],
  place: Elsewhere,
): Promise<Status> {
  const where = showHoles(place.where);
  if (command.length === 0) {
    await call.stdin.claim()();
    unknown(call, `Opens a session ${where}, and Belay cannot tell what is done in it.`);
    return "either";
  }
  const trace = new Trace(call.trace.pass);
  trace.needsDestinations = call.trace.needsDestinations;
  const scope = new Scope(place.cwd?.startsWith("/") ? place.cwd : UNSEEN_FOLDER, undefined);
  const disk = new Disk(OUT_OF_SIGHT);
  const stdout = new Output(0, call.stdout.isTerminal);
  const away = { ...call, trace, disk, scope, elevated: false, stdout };
  try {
    if (typeof command === "string") await runScript(command, `the command ${where}`, ["sh"], away);
    else await call.engine.invoke(command, away);
  } finally {
    reportChosenTargets(away);
    for (const invocation of trace.invocations) {
      invocation.elsewhere = invocation.elsewhere ? `${invocation.elsewhere} ${where}` : where;
      call.trace.invocations.push(invocation);
    }
    adoptPreviewable(call, trace.previewable);
    for (const effect of trace.effects) {
      const from = { ...call, by: effect.by ?? call.by };
      if (effect.kind === "read") await judgeRead(from, effect, where);
      else bringBack(from, effect, trace, { ...place, where });
    }
  }
  for (const name of variablesShown([command].flat().join(" "), trace.invocations)) {
    if (isSecretVariable(name)) emit(call, { kind: "secret", what: `$${name} ${where}` });
  }
  return "either";
}

/** No path is passed on, as it would be taken for a path on this machine. */
function bringBack(
  call: Call,
  effect: Exclude<Effect, { kind: "read" }>,
  trace: Trace,
  place: Elsewhere,
): void {
  const { where, targets = [] } = place;
  const act = (
    action: Action,
    names: string[],
    own: Target[] = [],
    more: Pick<EffectOf<"act">, "retention" | "things" | "away"> = {},
  ): void => {
    const { verb, resource, harm, deeds } = saidOf(
      `${where.charAt(0).toUpperCase()}${where.slice(1)}`,
      action,
    );
    emit(call, {
      kind: "act",
      verb,
      resource,
      harm,
      deeds,
      names,
      targets: [...own, ...targets],
      ...more,
    });
  };
  switch (effect.kind) {
    case "act": {
      // A remote store is the same one from anywhere, unlike a folder.
      const retention = effect.retention?.store.startsWith("/") ? undefined : effect.retention;
      return act(effect, effect.names, targetsOf(effect), {
        retention,
        things: thingsOf(effect),
        away: effect.away,
      });
    }
    case "secret":
      return emit(call, { kind: "secret", what: `${shown(effect.what)} ${where}` });
    case "change":
    case "sweep":
    case "aim": {
      const action = fileAction(effect);
      const why = `Belay cannot see which files the command reaches ${where}.`;
      if (action.harm) emit(call, { kind: "unknown", why, unseen: true });
      const { change, path } = effect;
      return act(action, [shown(path)], [], { away: { change, path, where } });
    }
    case "unknown": {
      const isTold = (it: Effect): boolean => it.kind === "change" && it.by === effect.by;
      const { isHidden, ...unknown } = effect;
      if (isHidden && (effect.minor || trace.effects.some(isTold))) return;
      if (!effect.minor && targets.length > 0) act({ verb: "Runs a", resource: "command" }, []);
      const why = isHidden ? `Belay cannot see the files ${where}.` : effect.why;
      return emit(call, { ...unknown, why });
    }
    default:
      return emit(call, effect);
  }
}

function fileAction({ change, path }: EffectOf<"change" | "sweep" | "aim">): Action {
  const resource = "path";
  if (change === "permissions")
    return { verb: "Changes the permissions of", resource, harm: "lockout" };
  if (LOSSES.has(change))
    return { verb: change === "delete" ? "Deletes" : "Replaces", resource, harm: "data-loss" };
  return {
    verb: "Writes to",
    resource,
    harm: /\/(etc|\.ssh)\//.test(path) ? "lockout" : undefined,
  };
}

async function judgeRead(
  call: Call,
  { path, depth, by }: EffectOf<"read">,
  where: string,
): Promise<void> {
  if (depth === "name") return;
  // The other machine may be this one, or have its disk mounted, as at /host or /proc/1/root.
  const tails = [...path.matchAll(/\//g)].map(({ index }) => path.slice(index));
  const atHome = path.replace(UNSEEN_FOLDER, () => call.disk.facts.env.HOME ?? UNSEEN_FOLDER);
  const names = [atHome, ...tails];
  const arePrivate = await Promise.all(names.map((it) => call.disk.isPrivate(it)));
  if (names.some(isSecretPath) || arePrivate.includes(true) || RAW_DEVICE.test(path)) {
    emit(call, { kind: "secret", what: `${shown(path)} ${where}` });
  } else if (by && readsTrees(by)) {
    const why = `Belay cannot see whether ${shown(path)} ${where} holds secrets.`;
    emit(call, { kind: "unknown", why, minor: true });
  }
}

function readsTrees({ program, args }: Invocation): boolean {
  if (!/grep$|^diff$/.test(program)) return /^(rg|ag|ack|\w*tar|zip|cpio|rsync)$/.test(program);
  return args.some((word) => /^-[a-zA-Z\d]*[rRd]|^--(rec|der|dir)/.test(word));
}

function variablesShown(text: string, invocations: Invocation[]): string[] {
  const asked = invocations.flatMap(({ program, args }) => (program === "printenv" ? args : []));
  return [...asked, ...(text.match(/(?<=\$\{?)\w+/g) ?? [])];
}

function shown(path: string): string {
  return path === UNSEEN_FOLDER ? "." : path.replace(`${UNSEEN_FOLDER}/`, "");
}
