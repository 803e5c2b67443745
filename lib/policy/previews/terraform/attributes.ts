// The attributes of one resource that a plan changes, without their sensitive values.
import { fieldsOf } from "@/lib/base";
import { isSecretName } from "@/lib/engine/shell";

/** A value as a plan has it, with marks of the same shape. `true` marks all that is below it. */
export interface Sides {
  before?: unknown;
  after?: unknown;
  after_unknown?: unknown;
  before_sensitive?: unknown;
  after_sensitive?: unknown;
}

export type Path = (string | number)[];

export interface Attribute {
  path: Path;
  /** As JSON. Missing where there is no value, or it is hidden or not yet known. */
  before?: string;
  after?: string;
  isHidden?: true;
  isUnknown?: true;
}

/** `secrets` are hidden even where nothing marks them, as providers copy values and not their marks. */
export function changedAttributes(
  sides: Sides,
  secrets: Set<string>,
  path: Path = [],
): Attribute[] {
  const { before = null, after = null } = sides;
  const unknown = sides.after_unknown === true ? { isUnknown: true as const } : undefined;
  const isHidden =
    sides.before_sensitive === true ||
    sides.after_sensitive === true ||
    [before, after].some(
      (it) => mayBeSecret(it) && (secrets.has(String(it)) || hasSecretName(path)),
    );
  if (isHidden) {
    const isSame =
      JSON.stringify(before) === JSON.stringify(after) && !isMarked(sides.after_unknown);
    return isSame ? [] : [{ path, isHidden, ...unknown }];
  }
  if (unknown) return [{ path, before: spell(before), ...unknown }];
  if (![before, after].every((it) => typeof it === "object"))
    return before === after ? [] : [{ path, before: spell(before), after: spell(after) }];

  const isList = Array.isArray(before ?? after);
  const keys = new Set([before, after, sides.after_unknown].flatMap((it) => Object.keys(it ?? {})));
  // As in the environment of a container: { name: "DB_PASSWORD", value: "…" }.
  const namesSecret = [before, after].some((it) => isSecretName(String(childOf(it, "name") ?? "")));
  return [...keys].flatMap((key) => {
    const inner: Sides = {
      before: childOf(before, key),
      after: childOf(after, key),
      after_unknown: childOf(sides.after_unknown, key),
      before_sensitive: childOf(sides.before_sensitive, key),
      after_sensitive: (namesSecret && key === "value") || childOf(sides.after_sensitive, key),
    };
    return changedAttributes(inner, secrets, [...path, isList ? Number(key) : key]);
  });
}

/** The texts and numbers in `value` that `marks` call sensitive. */
export function sensitiveIn(value: unknown, marks: unknown): string[] {
  if (!marks) return [];
  if (mayBeSecret(value)) return marks === true ? [String(value)] : [];
  return Object.entries(fieldsOf(value)).flatMap(([key, inner]) =>
    sensitiveIn(inner, marks === true || childOf(marks, key)),
  );
}

/** `tags.Name`, or `ingress[0].port`. */
export function spellPath(path: Path): string {
  return path.map((it, at) => (typeof it === "number" ? `[${it}]` : at ? `.${it}` : it)).join("");
}

function mayBeSecret(value: unknown): boolean {
  return typeof value === "number" || (typeof value === "string" && value !== "");
}

function hasSecretName(path: Path): boolean {
  return isSecretName(path.findLast((it) => typeof it === "string") ?? "");
}

function isMarked(marks: unknown): boolean {
  return marks === true || Object.values(fieldsOf(marks)).some(isMarked);
}

function childOf(value: unknown, key: string): unknown {
  const isThere = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return isThere ? (value as Record<string, unknown>)[key] : undefined;
}

/** A list or an object is never spelled out, as a part of it may be sensitive. */
function spell(value: unknown): string | undefined {
  if (value === null) return undefined;
  if (typeof value !== "object") return JSON.stringify(value);
  return Array.isArray(value) ? "[…]" : "{…}";
}
