// The only kubectl words that Belay runs before a person has approved. A flag belongs here only if
// it honours --dry-run=server, reads no file, and chooses neither the server nor the credentials.
// The guard's own parser will not do: it guesses at what it does not know.
import type { DryRun } from "../../kubernetes";

/** Separated by spaces. One that ends in `=` takes a value. */
const FILES = "filename= recursive";
const SELECTS = `${FILES} selector= all`;
const METADATA = `${SELECTS} field-selector= all-namespaces overwrite resource-version=`;
const WRITES = `${FILES} validate save-config field-manager=`;

const FLAGS = new Map(
  Object.entries({
    delete: `${SELECTS} field-selector= all-namespaces cascade force grace-period= now ignore-not-found`,
    // With --force, apply and replace delete the object first.
    apply: `${SELECTS} validate field-manager= overwrite server-side force-conflicts prune prune-allowlist=`,
    replace: WRITES,
    create: `${WRITES} selector=`,
    "create namespace": "",
    "create ns": "",
    "create serviceaccount": "",
    "create configmap": "from-literal=",
    "create secret generic": "from-literal= type=",
    "create deployment": "image= replicas= port=",
    "create job": "image= from=",
    expose: `${FILES} port= target-port= name= type= protocol= selector=`,
    autoscale: `${FILES} min= max= cpu-percent= name=`,
    scale: `${SELECTS} replicas= current-replicas= resource-version=`,
    patch: `${FILES} patch= type= subresource=`,
    label: METADATA,
    annotate: METADATA,
    "set image": SELECTS,
    "set resources": `${SELECTS} containers= limits= requests=`,
    "set env": `${SELECTS} containers= env= overwrite`,
    "set serviceaccount": `${FILES} all`,
    "rollout undo": `${FILES} selector= to-revision=`,
    "rollout restart": `${FILES} selector=`,
    "rollout pause": `${FILES} selector=`,
    "rollout resume": `${FILES} selector=`,
    cordon: "selector=",
    uncordon: "selector=",
    taint: "selector= all overwrite",
    // With --disable-eviction, a dry run waits forever for the pods to go.
    drain: "selector= pod-selector= force grace-period= ignore-daemonsets delete-emptydir-data",
  }),
);
/** An operand of these would be a subcommand or a plugin. */
const TAKES_NO_OPERANDS = /^(apply|replace|create)$/;
/** These do not choose objects, or Belay sets them itself. They are left out. */
const DROPPED = "context= dry-run interactive output= wait timeout= request-timeout=";
const EVERYWHERE = `namespace= ${DROPPED}`;
export const LONG_NAMES = new Map(
  Object.entries({
    n: "namespace",
    l: "selector",
    f: "filename",
    o: "output",
    p: "patch",
    c: "containers",
    e: "env",
    A: "all-namespaces",
    R: "recursive",
  }),
);

type Words = Omit<DryRun, "input"> & { sources: string[] };

/** Reads a call as kubectl does, or says which word is not on the list. */
export function readWords(args: string[]): Words | { skipped: string } {
  const [operands, flags, sources]: [string[], string[], string[]] = [[], [], []];
  let verb = "";
  const queue = [...args];
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    if (!word.startsWith("-")) {
      const longer = `${verb} ${word}`.trim();
      const isVerb = [...FLAGS.keys()].some((it) => `${it} `.startsWith(`${longer} `));
      if (isVerb && operands.length === 0) verb = longer;
      else if (FLAGS.has(verb) && !TAKES_NO_OPERANDS.test(verb)) operands.push(word);
      else return noDryRun(`of kubectl ${longer}`);
      continue;
    }
    const { spelling, name, joined } = splitFlag(word);
    const known = `${EVERYWHERE} ${FLAGS.get(verb) ?? ""}`.trim().split(" ");
    const takesValue = known.includes(`${name}=`);
    const value = takesValue ? (joined ?? queue.shift()) : joined;
    // In `-Rf`, what follows the switch is another flag.
    const isBundle = !takesValue && joined !== undefined && !word.startsWith(`${spelling}=`);
    const isListed = takesValue ? value !== undefined : known.includes(name);
    if (!isListed || isBundle || (value === "-" && name !== "filename"))
      return noDryRun(`with ${isBundle ? word : spelling}`);
    if (name === "filename") sources.push(value ?? "");
    else if (!DROPPED.replaceAll("=", "").split(" ").includes(name))
      flags.push(value === undefined ? `--${name}` : `--${name}=${value}`);
  }
  if (!FLAGS.has(verb)) return noDryRun(`of kubectl ${verb}`.trim());
  return { verb, operands, flags, sources };
}

function splitFlag(word: string): { spelling: string; name: string; joined?: string } {
  if (word.startsWith("--")) {
    const [spelling = "", joined] = word.split(/=(.*)/s);
    return { spelling, name: spelling.slice(2), joined };
  }
  const name = LONG_NAMES.get(word.charAt(1)) ?? "";
  const joined = word.length > 2 ? word.slice(2).replace(/^=/, "") : undefined;
  return { spelling: word.slice(0, 2), name, joined };
}

function noDryRun(what: string): { skipped: string } {
  return { skipped: `Belay makes no dry run ${what}.` };
}
