import { RESOURCE_KINDS, type Target } from "@/lib/engine/shell";
import { parseAddress } from "./addresses";
import { compileByEffect, VERDICTS } from "./by-effect";
import { withDecider } from "./deciders";
import { compileEnvironment } from "./environments";
import { isReachKey, withReach } from "./reach";
import { CONDITIONS } from "./conditions";
import { type Field, mistake, onCommand, oneName, onPath, quantity } from "./fields";
import { parseCount, parseDuration, parseSize } from "./quantities";
import { parseSchedule } from "./schedule";
import { compileTool } from "./tools";
import type { Constraint, Scope, Source } from "./types";

interface Grammar {
  /** The keys that may go with the statement's own. If there are any, at least one is needed. */
  details?: Record<string, (subject: Field, detail: Field) => Constraint>;
  alone?(subject: Field): Constraint;
  /** For a statement whose keys make one constraint together. */
  whole?(subject: Field, details: Field[]): Constraint | Constraint[];
}

/** `s3://bucket`, `b2:bucket` or `user@host:repo`. */
const REMOTE_STORE = /^[a-z][\w+.@-]*:/i;

const STATEMENTS: Record<string, Grammar> = {
  protect: { alone: (it) => ({ kind: "protect", ...onPath(it) }) },
  ...Object.fromEntries(RESOURCE_KINDS.map((kind) => [`protect_${kind}`, protectNamed(kind)])),
  protect_resource: { alone: protectResource },
  keep: {
    details: {
      newer_than: (it, age) => {
        const ageMs = quantity(age, parseDuration, "an age such as 7d, 12h or 30min");
        return { ...(onRemote(it) ?? { kind: "keep_newer", ...onPath(it) }), ageMs };
      },
      at_least: (it, count) => {
        const atLeast = quantity(count, parseCount, "a whole number from 1 up");
        return { ...(onRemote(it) ?? { kind: "keep_count", ...onPath(it) }), atLeast };
      },
      newest: (it, count) => {
        const atLeast = quantity(count, parseCount, "a whole number from 1 up");
        // A tool that prunes by count keeps the newest anyway.
        return {
          ...(onRemote(it) ?? { kind: "keep_count", ...onPath(it), newest: true }),
          atLeast,
        };
      },
    },
  },
  limit: {
    details: {
      max_delete: (it, size) => ({
        kind: "limit",
        ...onPath(it),
        maxBytes: quantity(size, parseSize, "a size such as 500MB or 1.5GB"),
      }),
    },
  },
  limit_table: {
    details: {
      max_rows: (it, count) => ({
        kind: "limit_rows",
        ...sourceOf(it),
        table: oneName(it, "table"),
        maxRows: quantity(count, parseCount, "a whole number from 1 up"),
      }),
    },
  },
  forbid: { alone: (it) => ({ kind: "forbid", ...onCommand(it) }) },
  confirm: { alone: (it) => ({ kind: "confirm", ...onCommand(it) }) },
  forbid_delete: { alone: (it) => ({ kind: "forbid_delete", ...onPath(it) }) },
  forbid_write: { alone: (it) => ({ kind: "forbid_write", ...onPath(it) }) },
  confirm_delete: { alone: (it) => ({ kind: "confirm_delete", ...onPath(it) }) },
  confirm_change: { alone: (it) => ({ kind: "confirm_change", ...onPath(it) }) },
  only_run: conditional((it) => ({ command: onCommand(it).command })),
  only_change: conditional((it) =>
    it.value.toLowerCase() === "anything" ? "anything" : { path: onPath(it).path },
  ),
  freeze: {
    alone: (it) => ({
      kind: "only",
      ...sourceOf(it),
      scope: "anything",
      condition: { test: "outside", schedule: parseSchedule(it) },
    }),
  },
  ...Object.fromEntries(VERDICTS.map((verdict) => [verdict, { whole: compileByEffect }])),
  environment: { whole: compileEnvironment },
  tool: { whole: compileTool },
  allow_delete: { alone: (it) => ({ kind: "allow_delete", ...onPath(it) }) },
  allow_run: { alone: (it) => ({ kind: "allow_run", ...onCommand(it) }) },
};

/** The constraints that one list item of a `belay` block states. */
export function compileStatement(fields: Field[], at: Source): Constraint[] {
  const limits = fields.filter(({ key }) => isReachKey(key));
  const decider = fields.find(({ key }) => key === "decided_by");
  const stated = compileEverywhere(
    fields.filter((it) => !limits.includes(it) && it !== decider),
    at,
  );
  return stated.map((it) => withDecider(withReach(it, limits), decider));
}

function compileEverywhere(fields: Field[], at: Source): Constraint[] {
  const subject = fields.find(({ key }) => Object.hasOwn(STATEMENTS, key));
  if (!subject) {
    const known = Object.keys(STATEMENTS).join(", ");
    throw mistake(at, `"${fields[0]?.key ?? ""}" is not a statement. Start with one of: ${known}.`);
  }
  const { details = {}, alone, whole } = STATEMENTS[subject.key] ?? {};
  const others = fields.filter((field) => field !== subject);
  if (whole) return [whole(subject, others)].flat();
  const choices = Object.keys(details).join(" or ");

  const constraints = others.map((field) => {
    const compile = Object.hasOwn(details, field.key) ? details[field.key] : undefined;
    if (compile) return compile(subject, field);
    const fix = choices ? `Use ${choices}` : "Remove it";
    const problem = `"${field.key}" does not go with "${subject.key}".`;
    throw mistake(field, `${problem} ${fix}, or start a new statement with "- ".`);
  });
  if (alone) return [alone(subject)];
  if (constraints.length > 0) return constraints;
  throw mistake(subject, `"${subject.key}" is not complete. Add ${choices} on the next line.`);
}

function protectNamed(resource: Target["kind"]): Grammar {
  return {
    alone: (it) => {
      const value = resource === "bucket" ? it.value.replace(/^\w+:\/\/|\/$/g, "") : it.value;
      const name = oneName({ ...it, value }, resource);
      return { kind: "protect_named", ...sourceOf(it), resource, name };
    },
  };
}

function protectResource(field: Field): Constraint {
  const address = field.value;
  if (parseAddress(address)) return { kind: "protect_resource", ...sourceOf(field), address };
  const fix = "Write one such as aws_db_instance, aws_db_instance.main or module.db.";
  throw mistake(field, `"${address}" is not the type or address of one managed resource. ${fix}`);
}

function conditional(scopeOf: (subject: Field) => Scope): Grammar {
  const details: Grammar["details"] = {};
  for (const [key, parse] of Object.entries(CONDITIONS)) {
    details[key] = (it, detail) => {
      const scope = scopeOf(it);
      return { kind: "only", ...sourceOf(it), scope, condition: parse(detail, scope) };
    };
  }
  return { details };
}

function onRemote(field: Field): Extract<Constraint, { kind: "keep_remote" }> | undefined {
  if (!REMOTE_STORE.test(field.value)) return undefined;
  return { kind: "keep_remote", ...sourceOf(field), store: field.value };
}

function sourceOf({ file, line }: Source): Source {
  return { file, line };
}
