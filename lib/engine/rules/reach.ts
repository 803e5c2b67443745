// The keys that say where any statement holds, and the exceptions to a restriction.
import { environmentNames } from "./environments";
import { type Field, itemsOf, mistake, onCommand, onPath } from "./fields";
import { isAllowance, isRestriction } from "./kinds";
import type { Constraint, Reach } from "./types";

const KEYS: Record<string, (field: Field) => Reach> = {
  in: (field) => ({ in: environmentNames(field) }),
  at: (field) => ({ at: itemsOf(field).map(placeName) }),
  using: (field) => ({ using: onCommand(field).command }),
  outside: (field) => ({ outside: itemsOf(field).map((it) => onPath(it).path) }),
  unless_after: (field) => ({ unlessAfter: onCommand(field).command }),
  unless(field) {
    if (/^(an )?incident( is open)?$/i.test(field.value)) return { unlessIncident: true };
    throw mistake(field, `"unless" takes only "incident". Use "unless_with" or "unless_after".`);
  },
  unless_with(field) {
    if (/\s/.test(field.value))
      throw mistake(field, `"${field.value}" is not one option or one glob. Remove its value.`);
    return { unlessWith: field.value };
  },
};

export function isReachKey(key: string): boolean {
  return Object.hasOwn(KEYS, key);
}

export function withReach(constraint: Constraint, fields: Field[]): Constraint {
  const fits = ({ key }: Field): boolean =>
    isRestriction(constraint) || (isAllowance(constraint) && /^(in|using)$/.test(key));
  const stray = fields.find((it) => !fits(it));
  if (stray) throw mistake(stray, `"${stray.key}" does not go with this statement. Remove it.`);
  const isBoundless =
    constraint.kind === "allow_effect" && /^(anything|file)$/.test(constraint.thing);
  if (isBoundless && fields.length === 0)
    throw mistake(
      constraint,
      'this would allow it everywhere. Add "in:" or "using:", or name a path or a kind.',
    );
  return Object.assign({}, constraint, ...fields.map((it) => KEYS[it.key]?.(it)));
}

function placeName(field: Field): string {
  if (/^\w[\w.-]*$/.test(field.value)) return field.value.toLowerCase();
  throw mistake(field, `"${field.value}" is not a name or a word of one. For a glob, use "in".`);
}
