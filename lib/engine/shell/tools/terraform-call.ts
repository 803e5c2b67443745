// Reads `terraform apply` or `destroy` as the two steps that it amounts to: a plan, and applying that.
import type { Effect } from "../effects";
import { isKnown, showHoles } from "../holes";
import { type Grammar, parseArguments } from "../options";

export interface TerraformCall {
  kind: "terraform";
  /** The options before the subcommand, which is to say `-chdir`. */
  leading: string[];
  /** The options that decide what the plan holds. Those that set variables are among them. */
  planning: string[];
  variables: string[];
  /** The options that go with applying a saved plan. */
  applying: string[];
  /** The saved plan that it applies, as it is written. */
  planFile?: string;
  /** It would stop and ask for a yes. */
  prompts: boolean;
  /** The shell itself has written a file by then, as with `> terraform.tfvars`, or done who knows what. */
  followsShell: boolean;
  /** Why no plan can stand for it, as a clause. */
  obstacle?: string;
}

const VARIABLES = ["-var", "-var-file"];
const SELECTORS = ["-target", "-target-file", "-exclude", "-exclude-file", "-replace"];
const MODES = ["-destroy", "-refresh", "-refresh-only"];
const SETTINGS = ["-parallelism", "-lock-timeout"];
const SWITCHES = ["-lock", "-no-color", "-compact-warnings", "-concise", "-json"];
const PROMPTS = ["-auto-approve", "-input"];
const LOG = /\.(log|out)$/;

const GRAMMAR: Grammar = {
  unbundled: true,
  ordered: true,
  values: spelled([...VARIABLES, ...SELECTORS, ...SETTINGS]),
  joined: spelled([...MODES, ...SWITCHES, ...PROMPTS]),
};

/** `words` start with the subcommand. Undefined unless that applies something. */
export function readTerraformCall(
  leading: string[],
  words: string[],
  earlier: Effect[],
): TerraformCall | undefined {
  const [verb, ...rest] = words;
  if (verb !== "apply" && verb !== "destroy") return undefined;
  const args = parseArguments(rest, GRAMMAR);
  const given = (...names: string[]): string[] =>
    args.options
      .filter(({ name }) => names.includes(name))
      .map(({ name, value }) => (value === undefined ? name : `${name}=${value}`));
  const [planFile, extra] = verb === "apply" ? args.operands : [undefined, ...args.operands];
  const stranger = args.strangers[0] ?? extra ?? leading.find((it) => !it.startsWith("-chdir="));
  const obstacle = [...leading, ...rest].every(isKnown)
    ? stranger && `Belay does not know what ${showHoles(stranger)} does to a plan`
    : "one of its arguments is only known once it runs";
  const isApproved = /^-auto-approve(=(true|t|1))?$/i.test(given("-auto-approve").at(-1) ?? "");
  return {
    kind: "terraform",
    leading,
    planning: [
      ...(verb === "destroy" ? ["-destroy"] : []),
      ...given(...MODES, ...SELECTORS, ...VARIABLES),
    ],
    variables: given(...VARIABLES),
    applying: given(...SETTINGS, ...SWITCHES),
    planFile,
    prompts: !isApproved && planFile === undefined,
    followsShell: earlier.some(mayAlterPlan),
    obstacle,
  };
}

function mayAlterPlan(effect: Effect): boolean {
  if (effect.by) return false;
  return effect.kind === "unknown" || ("change" in effect && !LOG.test(effect.path));
}

/** Go takes each option with one dash or two. */
function spelled(names: string[]): string {
  return names.map((it) => `${it}|-${it}`).join(" ");
}
