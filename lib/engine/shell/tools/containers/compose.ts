import { isOn, named } from "../choices";
import { acts, REPORTS, runSpec, type Spec } from "../spec";
import { copy, EXEC, inContainer, RUN } from "./inside";

const WIPES = acts("Removes, with their volumes, the", "containers", "data-loss");

const COMMANDS: Spec = {
  switches:
    "--dry-run -d|--detach --build --remove-orphans --force-recreate -f|--force --no-deps --wait",
  values: "-t|--timeout --scale --pull --wait-timeout --rmi --signal",
  commands: {
    "ps|ls|logs|top|images|port|events|stats|version|volumes|help": REPORTS,
    "config|convert": {
      secret: "the project's environment",
      roles: { "-o|--output": "overwrite" },
      when: {
        "-q|--quiet --services --volumes --profiles --images --networks --hash": {
          secret: undefined,
        },
        "--environment --variables --lock-image-digests": { opaque: true },
      },
    },
    "up|create": {
      ...acts("Starts or updates", "containers"),
      when: { "-V|--renew-anon-volumes": WIPES },
      refine: (args) =>
        args.all("--scale").some((it) => it.endsWith("=0"))
          ? acts("Stops", "containers", "outage")
          : undefined,
    },
    scale: {
      refine: ({ operands }) =>
        acts(
          "Scales",
          "containers",
          operands.some((it) => it.endsWith("=0")) ? "outage" : undefined,
        ),
    },
    "start|unpause": acts("Starts", "containers"),
    restart: acts("Restarts", "containers"),
    "pull|build|push": { ...acts("Updates the", "images"), targets: [], network: true },
    "stop|kill|pause": acts("Stops", "containers", "outage"),
    "down|rm": { ...acts("Removes", "containers", "outage"), when: { "-v|--volumes": WIPES } },
  },
  refine: (args, { act, targets }) => {
    if (isOn(args, "--dry-run")) return { act: null };
    // A container's name is made from its project's and its service's.
    const containers = named("container", [...args.operands, undefined]);
    const volumes = act?.harm === "data-loss" ? named("volume", []) : [];
    const services = args.operands.length > 0 ? named("service", args.operands) : [];
    const names = args.operands.length > 0 ? args.operands : ["of the Compose project"];
    return { names, targets: targets ?? [...containers, ...volumes, ...services] };
  },
};

export const COMPOSE: Spec = {
  flags: "--dry-run --compatibility --verbose --no-ansi --all-resources -v|--version --help",
  values:
    "-f|--file -p|--project-name --project-directory --profile --env-file --ansi --progress --parallel",
  ordered: true,
  also: (call, args) => {
    const [command = "version", ...rest] = args.operands;
    if (command === "exec" || command === "run")
      return runSpec(command === "run" ? RUN : EXEC, call, rest);
    if (command === "cp") return copy(call, rest.slice(-2), inContainer);
    return runSpec(COMMANDS, call, [
      command,
      ...(isOn(args, "--dry-run") ? ["--dry-run"] : []),
      ...rest,
    ]);
  },
};
