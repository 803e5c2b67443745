import { emit, type Call, type Status } from "../../context";
import { RESOURCE_KINDS } from "../../effects";
import type { Arguments } from "../../options";
import { every, isOn, named } from "../choices";
import { dockerContext, within } from "../destinations";
import { acts, OPAQUE, REPORTS, runSpec, type Behaviour, type Family, type Spec } from "../spec";
import { COMPOSE } from "./compose";
import { copy, EXEC, inContainer, RUN } from "./inside";

/** Fields of `inspect` that hold neither the environment nor the command line. */
const PLAIN_FIELD =
  /^\.(State|NetworkSettings|Mounts|HostConfig|Id|ID|Name|Image|Created|RestartCount|LogPath|Size|Repo\w+|Architecture|Os|GraphDriver|IPAddress|Source|Destination|Config\.(Image|Labels|Hostname|User|ExposedPorts|Healthcheck))\b/;
const INSPECT: Spec = {
  values: "-f|--format --type",
  refine: (args) => {
    const fields = args.last("-f")?.match(/\.[\w.]*|\$(?!\w)/g) ?? [];
    const isPlain = fields.length > 0 && fields.every((it) => PLAIN_FIELD.test(it));
    return isPlain ? undefined : { secret: "a container's environment" };
  },
};
const SAVE: Spec = { roles: { "-o|--output": "overwrite" } };
const FILTERS = { values: "--filter" };
const STOPS = {
  values: "-t|--time|--timeout -s|--signal",
  ...acts("Stops", "container", "outage"),
};

const CONTAINER: Record<string, Spec> = {
  "ps|ls|list|logs|top|stats|port|diff|wait|exists": REPORTS,
  inspect: INSPECT,
  exec: EXEC,
  "run|create": RUN,
  cp: { also: (call, { operands }) => copy(call, operands, inContainer) },
  "start|unpause": acts("Starts", "container"),
  restart: { ...STOPS, ...acts("Restarts", "container") },
  "stop|pause": STOPS,
  kill: {
    ...STOPS,
    refine: (args) =>
      /^(SIG)?(HUP|USR[12])$/i.test(args.last("-s") ?? "")
        ? acts("Signals", "container")
        : undefined,
  },
  "rm|remove": {
    ...acts("Removes", "container", "data-loss"),
    switches: "-v|--volumes",
    refine: (args) =>
      args.has("-v") ? { targets: [...subjects("container", args), ...named("volume", [])] } : {},
  },
  "update|rename": {
    ...acts("Changes", "container"),
    values: "--restart -m|--memory --memory-swap --cpus -c|--cpu-shares --pids-limit",
  },
  commit: acts("Makes an image of", "container"),
  export: { ...SAVE, secret: "every file of a container" },
};
const IMAGE: Record<string, Spec> = {
  "images|history": REPORTS,
  "pull|push": { ...acts("Transfers", "image"), network: true },
  "tag|import": acts("Adds", "image"),
  load: { ...acts("Loads", "images"), roles: { "-i|--input": "content" } },
  save: { ...SAVE, refine: (args) => (args.has("-o") ? {} : { secret: "every file of an image" }) },
  build: {
    ...acts("Builds an", "image from"),
    network: true,
    values: "-t|--tag -f|--file --build-arg --target --platform --label",
    roles: {
      "-o|--output --cache-to --secret --ssh": "opaque",
      "--iidfile --metadata-file": "overwrite",
    },
  },
  rmi: acts("Deletes", "image", "data-loss"),
};

function group(resource: string, harm: "data-loss" | "outage", more: Spec["commands"] = {}): Spec {
  return {
    commands: {
      ...more,
      "ls|list|inspect|exists|ps": REPORTS,
      create: { ...acts("Creates", resource), values: "-d|--driver -o|--opt --label --subnet" },
      "rm|remove": acts("Deletes", resource, harm),
      prune: prunes(resource),
    },
  };
}

function prunes(resource: string): Spec {
  const targets = every(...RESOURCE_KINDS.filter((kind) => kind === resource));
  return { ...FILTERS, ...acts("Deletes every unused", resource, "data-loss"), targets };
}

function subjects(
  kind: (typeof RESOURCE_KINDS)[number],
  args: Arguments,
): ReturnType<typeof named> {
  return args.has("-a", "--all") ? every(kind) : named(kind, args.operands);
}

function withTargets(args: Arguments, { act, targets }: Behaviour): Behaviour {
  const wantsHelp = args.operands.length === 0 && args.options.length === 1 && isOn(args, "--help");
  if (wantsHelp) return { act: null, secret: undefined };
  const kind = RESOURCE_KINDS.find((it) => it === act?.resource);
  return { targets: targets ?? (kind ? subjects(kind, args) : []) };
}

const COMMANDS: Spec = {
  switches: "--help",
  shortEquals: true,
  refine: withTargets,
  commands: {
    ...CONTAINER,
    ...IMAGE,
    "version|info|events|help|pods|statsp|imagefsinfo|inspecti|img": REPORTS,
    search: { network: true },
    inspectp: INSPECT,
    "stopp|rmp": { ...acts("Stops", "pod", "outage"), targets: named("container", []) },
    "login|logout": { ...acts("Changes the", "registry login"), names: [], network: true },
    container: { commands: { ...CONTAINER, prune: prunes("container") } },
    image: group("image", "data-loss", { ...IMAGE, inspect: REPORTS }),
    volume: group("volume", "data-loss"),
    "secret|config": group("secret or configuration", "data-loss", { inspect: INSPECT }),
    network: group("network", "outage", {
      connect: acts("Connects to", "network"),
      disconnect: {
        ...acts("Disconnects from", "network", "outage"),
        refine: ({ operands }) => ({ targets: named("container", operands.slice(1)) }),
      },
    }),
    "builder|buildx": group("build cache", "data-loss", {
      ...IMAGE,
      "du|version": REPORTS,
      imagetools: { commands: { inspect: { network: true } } },
      inspect: { when: { "--bootstrap": acts("Starts", "builder") } },
    }),
    context: group("context", "outage", { show: REPORTS, use: acts("Switches to", "context") }),
    plugin: group("plugin", "outage", { disable: acts("Disables", "plugin", "outage") }),
    "machine|checkpoint": { commands: { "ls|list": REPORTS } },
    manifest: { commands: { inspect: { network: true } } },
    "pod|stack": group("group of containers", "outage", {
      "services|logs|top|stats": REPORTS,
      "deploy|start|restart": {
        ...acts("Starts", "group of containers"),
        targets: named("container", []),
      },
      "rm|remove|down|stop|kill": {
        ...acts("Stops", "group of containers", "outage"),
        targets: named("container", []),
      },
    }),
    node: group("node", "outage", {
      "update|demote": acts("Changes", "node", "outage"),
      promote: acts("Promotes", "node"),
    }),
    swarm: {
      commands: {
        leave: acts("Leaves the", "swarm", "outage"),
        "join-token|unlock-key": { secret: "the swarm's keys", opaque: true },
      },
    },
    service: group("service", "outage", {
      logs: REPORTS,
      inspect: INSPECT,
      "update|rollback|scale": {
        values: "--image --replicas --env-add --env-rm",
        refine: (args) => {
          const stops =
            args.last("--replicas") === "0" || args.operands.some((it) => it.endsWith("=0"));
          const names = args.operands.map((it) => it.replace(/=.*/s, ""));
          const action = acts("Changes", "service", stops ? "outage" : undefined);
          return { ...action, targets: named("service", names) };
        },
      },
    }),
    system: {
      commands: {
        "df|info|events": REPORTS,
        prune: {
          ...prunes("container, network and image"),
          targets: every("container"),
          when: {
            "--volumes": {
              ...prunes("container, image and volume"),
              targets: every("container", "volume"),
            },
          },
        },
        reset: { ...prunes("or used container and volume"), targets: every("container", "volume") },
      },
    },
  },
};

export const CONTAINERS: Family = {
  "docker podman nerdctl crictl": {
    flags: "-D|--debug -v|--version --help --tls --tlsverify --remote",
    values:
      "-H|--host|--url -c|--context|--connection -l|--log-level -n|--namespace -t|--timeout " +
      "-r|--runtime-endpoint -i|--image-endpoint --tlscacert --tlscert --tlskey",
    shortEquals: true,
    roles: { "--config --root --runtime": "opaque" },
    ordered: true,
    also: async (call, args) => {
      const [command, ...rest] = args.operands;
      if (args.has("--remote")) emit(call, { kind: "network" });
      return onDaemon(call, args.last("-c") ?? args.last("-H"), () =>
        command === "compose"
          ? runSpec(COMPOSE, call, rest)
          : runSpec(COMMANDS, call, args.operands),
      );
    },
  },
  "docker-compose podman-compose": (call) =>
    onDaemon(call, undefined, () => runSpec(COMPOSE, call)),
  ctr: {
    ...OPAQUE,
    switches: "--debug",
    values: "-n|--namespace -a|--address",
    commands: {
      version: REPORTS,
      "images|image|i|containers|container|c|tasks|task|t|namespaces|ns|plugins|snapshots|content":
        {
          commands: {
            "ls|list|ps|metrics|check|usage": REPORTS,
            "pull|import|tag": acts("Adds", "image"),
            "rm|remove|del|delete|prune|kill": {
              ...acts("Deletes or stops", "containerd object", "data-loss"),
              targets: named("container", []),
            },
          },
        },
    },
  },
};

function onDaemon(
  call: Call,
  chosen: string | undefined,
  follow: () => Promise<Status | undefined>,
): Promise<Status | undefined> {
  const { DOCKER_HOST, DOCKER_CONTEXT } = call.scope.ownEnvironment();
  if (chosen ?? DOCKER_HOST ?? DOCKER_CONTEXT) emit(call, { kind: "network" });
  return call.name.startsWith("docker") ? within(dockerContext(chosen), call, follow) : follow();
}
