// The words with which a rule names an action, whichever tool does it and however that is spelled.

export const DEEDS = [
  "create",
  "update",
  "delete",
  "start",
  "stop",
  "restart",
  "reload",
  "scale",
  "install",
] as const;
export type Deed = (typeof DEEDS)[number];

export interface Deeds {
  does: Deed[];
  mayDo?: Deed[];
}

/** By the words that a tool's description uses. Any other verb is an update. */
const VERBS: Record<Deed, string> = {
  create: "creates adds builds makes",
  update: "changes replaces overwrites rewrites restores applies updates",
  delete:
    "deletes drops destroys removes erases wipes purges prunes discards empties uninstalls clears",
  start: "starts",
  stop: "stops shuts ends evicts drains interrupts blocks",
  restart: "restarts",
  reload: "reloads",
  scale: "scales",
  install: "installs upgrades",
};

/** Each kind of thing, and its other names. Plurals need no entry. */
const ANYWHERE = {
  file: "path folder directory",
  service: "svc unit",
  process: "",
  machine: "server vm",
  package: "",
  user: "account",
  firewall: "",
  disk: "",
  container: "",
  image: "",
  volume: "",
  bucket: "",
  snapshot: "",
  backup: "",
  branch: "",
  tag: "",
  secret: "",
  infrastructure: "",
  state: "",
};
const IN_DATABASE = { database: "db schema", table: "", row: "", "all row": "every_row" };
const IN_CLUSTER = {
  namespace: "ns project",
  pod: "po",
  deployment: "deploy",
  statefulset: "sts",
  daemonset: "ds",
  replicaset: "rs",
  job: "",
  cronjob: "cj",
  pvc: "persistentvolumeclaim",
  pv: "persistentvolume",
  crd: "customresourcedefinition",
  configmap: "cm",
  ingress: "ing",
  node: "no",
  hpa: "horizontalpodautoscaler",
  networkpolicy: "netpol",
  serviceaccount: "sa",
  role: "",
  rolebinding: "",
  clusterrole: "",
  clusterrolebinding: "",
  storageclass: "sc",
  release: "",
};
const NAMES = { ...ANYWHERE, ...IN_DATABASE, ...IN_CLUSTER };

export type ThingKind = keyof typeof NAMES;
export const THING_KINDS = Object.keys(NAMES) as ThingKind[];

/** What an action is done to. */
export interface Thing {
  /** `object` is a Kubernetes object whose kind is not known, and `other` a kind that no rule names. */
  kind: ThingKind | "object" | "other";
  /** `*` for every one of its kind. Null when the command does not say which. */
  name: string | null;
}

const CLUSTER_KINDS: string[] = [...Object.keys(IN_CLUSTER), "service", "secret", "volume"];
const NAMESPACED = CLUSTER_KINDS.filter((it) => !/^(namespace|node|crd|cluster|storage)/.test(it));

/** The kinds that may be behind one, or go when it goes. */
const MAY_HOLD: Partial<Record<Thing["kind"], readonly string[]>> = {
  object: CLUSTER_KINDS,
  release: CLUSTER_KINDS,
  namespace: NAMESPACED,
  database: ["table"],
  infrastructure: THING_KINDS,
};

export function mayHold(holder: Thing["kind"], kind: ThingKind): boolean {
  return MAY_HOLD[holder]?.includes(kind) ?? false;
}

const DEED_BY_VERB = new Map(DEEDS.flatMap((deed) => wordsOf(VERBS[deed]).map((it) => [it, deed])));
const KIND_BY_NAME = new Map(
  THING_KINDS.flatMap((kind) => [kind, ...wordsOf(NAMES[kind])].map((it) => [it, kind])),
);

/** Of a verb such as "Starts or restarts", the first deed is taken as done, and the others as possible. */
export function deedsOf(verb: string): Deeds {
  const words = verb.toLowerCase().replace(",", "").split(" ").filter(Boolean);
  const deeds = words.map((it) => DEED_BY_VERB.get(it)).filter((it) => it !== undefined);
  // "Deletes the logs of" leaves the database itself.
  const isWhole = DEED_BY_VERB.has(words[0] ?? "") && !/ (of|in)( the)?$/.test(verb);
  const [first = "update", ...others] = new Set<Deed>(isWhole ? deeds : ["update", ...deeds]);
  return { does: [first], mayDo: verb === "Applies" ? ["create"] : others };
}

/** The kind behind a word such as `ns`, `PVCs` or `deployments.apps`. */
export function kindNamed(word: string): ThingKind | undefined {
  const exact = KIND_BY_NAME.get(word);
  if (exact) return exact;
  const name = word.toLowerCase().replace(/\..*/, "");
  const singulars = [
    name,
    name.replace(/s$/, ""),
    name.replace(/es$/, ""),
    name.replace(/ies$/, "y"),
  ];
  return singulars.map((it) => KIND_BY_NAME.get(it)).find(Boolean);
}

/** Every word by which a tool takes a kind, short ones too. */
export function wordsForKind(kind: ThingKind): string[] {
  return [kind, ...wordsOf(NAMES[kind])];
}

/** Every word for a kind, in the singular. */
export function namesOfKind(kind: Thing["kind"]): string[] {
  // "no" and "po" are everyday words, or parts of them.
  const names = [...KIND_BY_NAME].flatMap(([name, it]) =>
    it === kind && name.length > 2 ? name.split(" ").slice(-1) : [],
  );
  return kind === "object" ? CLUSTER_KINDS : names;
}

function wordsOf(text: string): string[] {
  return text
    .split(" ")
    .filter(Boolean)
    .map((it) => it.replace("_", " "));
}
