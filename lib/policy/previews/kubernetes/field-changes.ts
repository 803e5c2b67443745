// Compares two versions of a Kubernetes object, field by field. It needs no cluster.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { fieldsOf } from "@/lib/base";
import { MASK } from "@/lib/engine/secrets";
import { isSecretName } from "@/lib/engine/shell";

export const fieldChange = z.object({
  path: z.string().describe("Such as `spec.containers[app].image`."),
  before: z.string().optional().describe("Missing if the field is added."),
  after: z.string().optional().describe("Missing if the field is removed."),
});

export type FieldChange = z.output<typeof fieldChange>;

interface Comparing {
  mask(text: string): string;
  /** For a request that is aimed at the status itself. */
  withStatus?: boolean;
}

/** A field's key, or what names an item of a list. */
type Step = string | { item: string };

interface Found {
  steps: Step[];
  before: unknown;
  after: unknown;
}

/** Not masked, so it must never be stored or shown. */
export interface Difference extends Omit<Found, "steps"> {
  path: string;
}

/** The server, kubectl and the controllers keep these for themselves. */
const BOOKKEEPING = new Set([
  ...["managedFields", "resourceVersion", "generation", "uid", "creationTimestamp", "selfLink"].map(
    (key) => pathOf(["metadata", key]),
  ),
  ...[
    "kubectl.kubernetes.io/last-applied-configuration",
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
  ].map((key) => pathOf(["metadata", "annotations", key])),
]);
/** The first of these that tells all the items of a list apart names them. */
const ITEM_NAMES = ["name", "mountPath", "containerPort", "port", "key", "host", "path", "type"];
/** All else in a Secret is hidden, annotations too: many tools keep a copy of the object in one. */
const OPEN_IN_SECRET = /^(type|immutable|metadata\.(labels|finalizers|ownerReferences)\b.*)$/;
const LONGEST_VALUE = 400;
const CONTEXT = 40;

/** Each field that differs. The result holds no value of a Secret, and all other text is masked. */
export function compareFields(before: object, after: object, how: Comparing): FieldChange[] {
  const { mask, withStatus } = how;
  const isSecret = [before, after].some((it) => fieldsOf(it).kind === "Secret");
  const isNoise = (path: string): boolean =>
    BOOKKEEPING.has(path) || (path === "status" && !withStatus);
  return [...differences([], before, after, isNoise)].map(({ steps, before, after }) => {
    const path = pathOf(steps);
    const isHidden = isSecret ? !OPEN_IN_SECRET.test(path) : holdsSecret(steps);
    const show = (value: unknown): string => (isHidden ? MASK : mask(textOf(value)));
    return {
      path: mask(path),
      ...(before !== undefined && { before: show(before) }),
      ...(after !== undefined && { after: show(after) }),
    };
  });
}

export function listDifferences(before: object, after: object): Difference[] {
  const found = differences([], before, after, (path) => BOOKKEEPING.has(path));
  return [...found].map(({ steps, ...values }) => ({ path: pathOf(steps), ...values }));
}

function* differences(
  steps: Step[],
  before: unknown,
  after: unknown,
  isNoise: (path: string) => boolean,
): Generator<Found> {
  if (isNoise(pathOf(steps)) || isDeepStrictEqual(before, after)) return;
  const parts = pairParts(before, after);
  if (parts) {
    for (const [step, was, is] of parts)
      yield* differences([...steps, step], was ?? undefined, is ?? undefined, isNoise);
  } else if ([before, after].some(hasParts)) {
    // A map became plain text, say. Values are masked by their keys, so the map is taken apart.
    yield* differences(steps, before, undefined, isNoise);
    yield* differences(steps, undefined, after, isNoise);
  } else {
    yield { steps, before, after };
  }
}

type Pair = [step: Step, before: unknown, after: unknown];

/** Undefined for values that are compared whole. */
function pairParts(before: unknown, after: unknown): Pair[] | undefined {
  const present = [before, after].filter((it) => it !== undefined);
  if (!present.some(hasParts)) return undefined;
  if (present.every(Array.isArray))
    return pairItems((before ?? []) as unknown[], (after ?? []) as unknown[]);
  if (!present.every(isMap)) return undefined;
  const [was, is] = [before, after].map((it) => new Map(Object.entries(fieldsOf(it)))) as [
    Map<string, unknown>,
    Map<string, unknown>,
  ];
  const keys = [...new Set([...was.keys(), ...is.keys()])].sort();
  return keys.map((key) => [key, was.get(key), is.get(key)]);
}

/** By name where items have one, so that one new item does not shift all those after it. */
function pairItems(before: unknown[], after: unknown[]): Pair[] {
  const key = ITEM_NAMES.find((it) => namesAll(it, before) && namesAll(it, after));
  const byName = (items: unknown[]): Map<string, unknown> =>
    new Map(items.map((it, index) => [String(key ? fieldsOf(it)[key] : index), it]));
  const [was, is] = [byName(before), byName(after)];
  const names = [...new Set([...was.keys(), ...is.keys()])];
  const pairs = names.map((item): Pair => [{ item }, was.get(item), is.get(item)]);
  // Order matters to init containers, and to variables that refer to each other.
  const [oldOrder, newOrder] = [was, is].map((side) =>
    [...side.keys()].filter((it) => was.has(it) && is.has(it)),
  );
  return [...pairs, [{ item: "(order)" }, oldOrder, newOrder]];
}

function namesAll(key: string, items: unknown[]): boolean {
  const names = items.map((it) => fieldsOf(it)[key]);
  const areNames = names.every((it) => typeof it === "string" || typeof it === "number");
  return areNames && new Set(names.map(String)).size === items.length;
}

function isMap(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A list of plain values, such as a container's arguments, reads best whole. */
function hasParts(value: unknown): boolean {
  if (Array.isArray(value)) return value.some((it) => isMap(it) || Array.isArray(it));
  return isMap(value) && Object.keys(value).length > 0;
}

/** `data.password`, `env[DB_PASSWORD].value`, or the data of a Secret inside another object. */
function holdsSecret(steps: Step[]): boolean {
  const names = steps.map((it) => (typeof it === "string" ? it : it.item));
  const [last = "", parent = ""] = names.toReversed();
  const isEmbedded = names.slice(1).some((it) => it === "data" || it === "stringData");
  return isEmbedded || isSecretName(last === "value" ? parent : last);
}

function pathOf(steps: Step[]): string {
  const parts = steps.map((step) => {
    if (typeof step !== "string") return `[${step.item}]`;
    return /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return parts.join("").replace(/^\./, "");
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value === "" ? '""' : value;
  if (!Array.isArray(value) || value.length === 0) return JSON.stringify(value);
  // As on a command line, where the mask knows the word after `--password`.
  return value.map((it) => (/^\S+$/.test(String(it)) ? String(it) : JSON.stringify(it))).join(" ");
}

/** Cuts long values down to the stretch in which they differ. */
export function shorten(change: FieldChange): FieldChange {
  const { path, before = "", after = "" } = change;
  if (Math.max(before.length, after.length) <= LONGEST_VALUE) return change;
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head += 1;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  const cut = (text: string): string => {
    const start = Math.max(0, head - CONTEXT);
    const end = Math.min(text.length - tail + CONTEXT, start + LONGEST_VALUE);
    // A cut may fall in the middle of a character.
    const stretch = text.slice(start, end).replace(/\p{Surrogate}/gu, "");
    return `${start > 0 ? "…" : ""}${stretch}${end < text.length ? "…" : ""}`;
  };
  return {
    path,
    ...(change.before !== undefined && { before: cut(before) }),
    ...(change.after !== undefined && { after: cut(after) }),
  };
}
