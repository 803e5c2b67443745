// Writes the command that gives a client other arguments, by the same way in: through sudo, ssh or a container.
import {
  type Invocation,
  isKnown,
  lineage,
  nameOf,
  type Previewable,
  quote,
  sshLogin,
  UNSEEN_FOLDER,
} from "@/lib/engine/shell";
import { Unpreviewable } from "./unpreviewable";

/** These change nothing about a call but its folder and variables, which the guard has followed. */
const SEE_THROUGH = /^(env|timeout|nice|ionice|stdbuf|time|nohup|xargs|(ba|da|z)?sh)$|\//;
const PUT_IN_FRONT = /^(sudo|doas|runuser|docker|docker-compose|podman|kubectl|oc)$/;

export function commandWith(
  call: Previewable<"sql">,
  args: string[],
  kubeContext?: string | null,
): string {
  if (call.hasLostVariable)
    throw new Unpreviewable("Belay cannot tell whether its variables reach the client.");
  const [, ...around] = lineage(call.by);
  const isPassedOn = (setting: string): boolean =>
    around.some((it) => PUT_IN_FRONT.test(it.program) && it.args.includes(setting));
  const withVariables = (env: Record<string, string>, words: string[]): string[] => {
    const settings = Object.entries(env)
      .map((it) => it.join("="))
      .filter((it) => !isPassedOn(it));
    return settings.length > 0 ? ["env", ...settings, ...words] : words;
  };

  let words = withVariables(call.env, [call.by.program, ...args]);
  let [folder, inner] = [call.cwd, call.by];
  for (const wrapper of around) {
    const hop = call.hops?.find(({ by }) => by === wrapper);
    const isMoved = hop && folder !== UNSEEN_FOLDER;
    const script = inFolder(folder, words);
    if (wrapper.program === "ssh")
      words = ["ssh", "-oBatchMode=yes", ...sshLogin(wrapper.args), script];
    else if (wrapper.program === "su") words = ["su", ...withScript(wrapper.args, script)];
    else if (PUT_IN_FRONT.test(wrapper.program))
      words = [
        ...frontOf(wrapper, inner, kubeContext),
        ...(isMoved ? ["sh", "-c", script] : words),
      ];
    else if (!SEE_THROUGH.test(wrapper.program)) throw cannotGoThrough(wrapper);
    if (hop) [words, folder] = [withVariables(hop.env, words), hop.cwd];
    inner = wrapper;
  }
  if (!words.every(isKnown) || lineage(call.by).some((it) => it.isGuess))
    throw new Unpreviewable("Where it connects is only known once the command runs.");
  return inFolder(folder, words);
}

function inFolder(folder: string, words: string[]): string {
  const command = words.map(quote).join(" ");
  if (folder === UNSEEN_FOLDER || !isKnown(folder)) return command;
  return `cd ${quote(folder.replace(UNSEEN_FOLDER, "."))} && ${command}`;
}

/** The wrapper's words before those of the call that it makes. */
function frontOf(wrapper: Invocation, inner: Invocation, kubeContext?: string | null): string[] {
  const { program, args } = wrapper;
  const at = args.length - inner.args.length - 1;
  if (nameOf(args[at] ?? "") !== nameOf(inner.program)) throw cannotGoThrough(wrapper);
  // Nobody is there to type a password.
  const unasked = /^(sudo|doas)$/.test(program) ? ["-n"] : [];
  const pin = /^(kubectl|oc)$/.test(program) && kubeContext ? [`--context=${kubeContext}`] : [];
  return [program, ...unasked, ...pin, ...args.slice(0, at)];
}

function withScript(args: string[], script: string): string[] {
  const at = args.findLastIndex((it) => /^(-[lmp]*c|--command)$/.test(it));
  if (at === -1) throw cannotGoThrough({ program: "su", args });
  return args.with(at + 1, script);
}

function cannotGoThrough({ program }: Invocation): Unpreviewable {
  return new Unpreviewable(`Belay cannot reach the database through this call of ${program}.`);
}
