// Reads `terraform apply` or `destroy` as the two steps that it amounts to: a plan, and applying that.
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
  /** Why no plan can stand for it, as a clause. */
  obstacle?: string;
}

const VARIABLES = ["-var", "-var-file"];
const SELECTORS = ["-target", "-target-file", "-exclude", "-exclude-file", "-replace"];
const MODES = ["-destroy", "-refresh", "-refresh-only"];
const SETTINGS = ["-parallelism", "-lock-timeout"];
const SWITCHES = ["-lock", "-no-color", "-compact-warnings", "-concise", "-json"];
const PROMPTS = ["-auto-approve", "-input"];

const GRAMMAR: Grammar = {
  unbundled: true,
  ordered: true,
  values: spelled([...VARIABLES, ...SELECTORS, ...SETTINGS]),
  joined: spelled([...MODES, ...SWITCHES, ...PROMPTS]),
};

/** `words` start with the subcommand. Undefined unless that applies something. */
export function readTerraformCall(leading: string[], words: string[]): TerraformCall | undefined {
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
    obstacle,
  };
}

/** Go takes each option with one dash or two. */
function spelled(names: string[]): string {
  return names.map((it) => `${it}|-${it}`).join(" ");
}
