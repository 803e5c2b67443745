import { emit, unknown, type Call, type Status } from "../../context";
import type { Target } from "../../effects";
import { find } from "../../files/locate";
import { read } from "../../files/read";
import { sweep } from "../../files/record";
import { write } from "../../files/change";
import { HOLE } from "../../holes";
import type { Arguments } from "../../options";
import { below, nameOf } from "../../paths";
import { isSecretPath } from "../../secrets";
import { isHarmlessToExport } from "../../variables";
import { named } from "../choices";
import { runElsewhere, type Elsewhere } from "../elsewhere";
import { cannotFollow, type Spec } from "../spec";

const DATABASE_LOGIN = /^(PG(USER|PASSWORD)|MYSQL_PWD|REDISCLI_AUTH|ETCDCTL_API)$/;

export const EXEC: Spec = {
  shortEquals: true,
  flags: "-i|--interactive -t|--tty -T|--no-TTY|--no-tty -d|--detach -s|--sync --privileged",
  values: "-e|--env -u|--user -w|--workdir --index --timeout --detach-keys",
  ordered: true,
  also: (call, args) => {
    const [name = HOLE, ...command] = args.operands;
    const variables = args.all("-e").map((it) => it.replace(/=.*/s, ""));
    if (!variables.every((it) => isHarmlessToExport(it) || DATABASE_LOGIN.test(it)))
      cannotFollow(call);
    return runElsewhere(call, command, { ...inContainer(name), cwd: args.last("-w") });
  },
};

export const RUN: Spec = {
  shortEquals: true,
  flags:
    "-i|--interactive -t|--tty -T|--no-TTY -d|--detach -P|--publish-all -q|--quiet --rm --init " +
    "--read-only --no-deps --service-ports --build --no-healthcheck",
  values:
    "-e|--env --env-file -u|--user -w|--workdir -v|--volume --mount --name -p|--publish --expose " +
    "--network|--net --network-alias --restart -m|--memory --memory-swap --cpus -l|--label --pull " +
    "-h|--hostname --add-host --dns --log-driver --log-opt --platform --tmpfs --ulimit --gpus " +
    "--shm-size --cap-drop --link --health-cmd --health-interval --stop-timeout --entrypoint " +
    "--health-retries --health-timeout --health-start-period --stop-signal --pids-limit --ip " +
    "--memory-reservation --cpuset-cpus -c|--cpu-shares --dns-search --group-add",
  ordered: true,
  also: run,
};

export function inContainer(name: string): Elsewhere {
  return { where: `in container ${name}`, targets: named("container", [name]) };
}

/** An image is code that Belay cannot read, so it may do anything to what is mounted for writing. */
async function run(call: Call, args: Arguments): Promise<Status> {
  const [image = HOLE, ...command] = args.operands;
  const targets: Target[] = args.has("--name") ? named("container", args.all("--name")) : [];
  for (const { source, isReadOnly } of mountsOf(args)) {
    const isPath = /^[./]/.test(source);
    const place = isPath ? await find(call, source, true) : undefined;
    if (place) await read(call, [source], "tree");
    // A socket takes orders however it is mounted.
    if (isReadOnly && !/\.sock$|^(\/var)?\/(run\/?)?$/.test(source)) continue;
    if (place && !isReadOnly) sweep(call, "overwrite", place.path, "some");
    if (!isPath) targets.push(...named("volume", [source]));
    const why = `Belay cannot see what the container does to ${source}.`;
    emit(call, { kind: "unknown", why, unseen: true });
  }
  emit(call, { kind: "network" });
  emit(call, { kind: "act", verb: "Starts a", resource: "container of", names: [image], targets });
  const argv = [...args.all("--entrypoint"), ...command];
  // The image's own program is then handed the input, and that is often a shell.
  if (argv.length === 0 && args.has("-i")) await call.stdin.claim()();
  if (argv.length === 0) return "either";
  return runElsewhere(call, argv, { where: `in a new ${image} container`, targets });
}

function mountsOf(args: Arguments): { source: string; isReadOnly: boolean }[] {
  const short = args.all("-v").filter((it) => it.includes(":") || it.includes(HOLE));
  return [
    ...short.map((it) => ({ source: it.replace(/:.*/s, ""), isReadOnly: /:ro(,|$)/.test(it) })),
    ...args.all("--mount").map((it) => ({
      source: /(?:^|,)(?:source|src)=([^,]*)/.exec(it)?.[1] ?? HOLE,
      isReadOnly: /(^|,)(readonly|ro)(=true)?(,|$)/.test(it),
    })),
  ];
}

/** `cp` between this machine and `name:path`. */
export async function copy(
  call: Call,
  [from = HOLE, to = HOLE]: string[],
  placeOf: (name: string) => Elsewhere | Promise<Elsewhere>,
): Promise<undefined> {
  const split = (word: string): string[] => /^([^./][^:]*):(.*)$/s.exec(word)?.slice(1) ?? [];
  const [[source, sourcePath = ""], [owner, path = ""]] = [split(from), split(to)];
  if (source === undefined) await read(call, [from], "tree");
  else if (isSecretPath(`/${sourcePath}`)) emit(call, { kind: "secret", what: from });
  if (owner !== undefined) {
    const { where, targets } = await placeOf(owner);
    const names = [`${path} ${where}`];
    emit(call, { kind: "act", verb: "Copies", resource: "files to", names, targets });
  } else if (to === "-") {
    unknown(call, `Belay cannot see whether ${from} holds secrets.`);
  } else {
    await receive(call, to, sourcePath.endsWith("/.") ? undefined : nameOf(sourcePath));
  }
  return undefined;
}

/** Something arrives at a local path: one thing with a name, or files that Belay cannot list. */
export async function receive(call: Call, word: string, name?: string): Promise<void> {
  const isFolder = (await find(call, word, true))?.node?.type === "folder";
  const target = isFolder && name ? below(word, name) : word;
  const place = await find(call, target, true);
  if (place?.node?.type !== "folder") return write(call, target.replace(/\/+$/, ""), "overwrite");
  sweep(call, "overwrite", place.path, "some");
  const why = `Belay cannot see which files arrive in ${target}.`;
  emit(call, { kind: "unknown", why, unseen: true });
}
