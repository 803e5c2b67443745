// Reads what `terraform show -json` prints of a plan.
import { z } from "zod";
import { fieldsOf, tryJson } from "@/lib/base";
import { type Attribute, changedAttributes, type Path, sensitiveIn } from "./attributes";

/** Gravest first. `forget` drops a resource from the state and leaves it running. */
export const ACTIONS = [
  "destroy",
  "replace",
  "forget",
  "update",
  "create",
  "import",
  "move",
] as const;
export type Action = (typeof ACTIONS)[number];

export interface ResourceChange {
  address: string;
  movedFrom?: string;
  action: Action;
  attributes: (Attribute & { forcesReplacement?: true })[];
  /** Terraform's own word for why, such as `replace_because_tainted`. */
  reason?: string;
  /** The kinds of provisioner that it has, if it is created or destroyed. */
  provisioners: string[];
}

export interface Plan {
  /** Gravest first. */
  changes: ResourceChange[];
  /** The names of the outputs that change. */
  outputs: string[];
  /** The data sources that are only read once it is applied. */
  lateReads: string[];
  /** It holds work that is not among `changes`. */
  isPartial: boolean;
  /** Every sensitive value in it, and those of its variables alone. */
  secrets: string[];
  secretVariables: string[];
  /** The values of its variables, as JSON. Secret too. */
  variables: string;
  /** A plan does not store an ephemeral variable, so that must be given again. */
  lacksVariables: boolean;
}

const BY_STEPS: Record<string, Action> = {
  delete: "destroy",
  "delete create": "replace",
  "create delete": "replace",
  "create forget": "replace",
  "forget create": "replace",
  forget: "forget",
  update: "update",
  create: "create",
};
const CHANGES_NOTHING = /^(no-op|read|open)$/;
const INDEX = /\[("(?:[^"\\]|\\.)*"|\d+)\]/g;

const anything = z.unknown().optional();
const changeSchema = z.object({
  actions: z.array(z.string()),
  before: anything,
  after: anything,
  after_unknown: anything,
  before_sensitive: anything,
  after_sensitive: anything,
  replace_paths: z.array(z.array(z.union([z.string(), z.number()]))).default([]),
  importing: anything,
});
const resourceSchema = z.object({
  address: z.string(),
  previous_address: z.string().optional(),
  mode: z.string(),
  action_reason: z.string().optional(),
  change: changeSchema,
});
const planSchema = z.object({
  format_version: z.string().regex(/^1\./),
  // Tells a plan from a state, which `show` prints too.
  planned_values: z.object({}),
  errored: z.boolean().optional(),
  variables: z.record(z.string(), z.object({ value: anything })).default({}),
  resource_changes: z.array(resourceSchema).default([]),
  output_changes: z.record(z.string(), changeSchema).default({}),
  deferred_changes: z.array(z.unknown()).default([]),
  action_invocations: z.array(z.unknown()).default([]),
  configuration: z.object({ root_module: anything }).optional(),
});

type Resource = z.output<typeof resourceSchema>;

/** Undefined for anything but a finished plan in a format that Belay knows. */
export function readPlan(json: string): Plan | undefined {
  const { data } = planSchema.safeParse(tryJson(json));
  if (!data || data.errored) return undefined;
  const root = data.configuration?.root_module;
  const declared = Object.entries(fieldsOf(fieldsOf(root).variables));
  const secretVariables = declared.flatMap(([name, it]) =>
    sensitiveIn(data.variables[name]?.value, fieldsOf(it).sensitive),
  );
  const marked = [
    ...data.resource_changes.map((it) => it.change),
    ...Object.values(data.output_changes),
  ];
  const secrets = new Set([
    ...secretVariables,
    ...marked.flatMap((it) => sensitiveIn(it.before, it.before_sensitive)),
    ...marked.flatMap((it) => sensitiveIn(it.after, it.after_sensitive)),
  ]);

  const provisioners = new Map(provisionersIn(root));
  const managed = data.resource_changes.filter(({ mode }) => mode === "managed");
  const changes = managed.flatMap((it) => readChange(it, secrets, provisioners) ?? []);
  const isStrange = (it: Resource): boolean => !actionOf(it) && !CHANGES_NOTHING.test(stepsOf(it));
  return {
    changes: changes.toSorted((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action)),
    outputs: Object.entries(data.output_changes).flatMap(([name, { actions }]) =>
      actions.includes("no-op") ? [] : name,
    ),
    lateReads: data.resource_changes.filter((it) => stepsOf(it) === "read").map((it) => it.address),
    isPartial:
      data.deferred_changes.length + data.action_invocations.length > 0 || managed.some(isStrange),
    secrets: [...secrets],
    secretVariables,
    variables: JSON.stringify(data.variables),
    lacksVariables: declared.some(([name]) => !Object.hasOwn(data.variables, name)),
  };
}

function stepsOf({ change }: Resource): string {
  return change.actions.join(" ");
}

function actionOf(resource: Resource): Action | undefined {
  if (stepsOf(resource) !== "no-op") return BY_STEPS[stepsOf(resource)];
  if (resource.change.importing) return "import";
  return resource.previous_address ? "move" : undefined;
}

function readChange(
  resource: Resource,
  secrets: Set<string>,
  provisioners: Map<string, string[]>,
): ResourceChange | undefined {
  const { address, change, previous_address: movedFrom, action_reason: reason } = resource;
  const action = actionOf(resource);
  if (!action) return undefined;
  const found = /^(replace|update|create)$/.test(action) ? changedAttributes(change, secrets) : [];
  const overlaps = (a: Path, b: Path): boolean =>
    a.every((it, at) => at >= b.length || it === b[at]);
  const attributes = found
    .filter((it) => action !== "create" || !it.isUnknown)
    .map((it) =>
      change.replace_paths.some((path) => overlaps(path, it.path))
        ? { ...it, forcesReplacement: true as const }
        : it,
    );
  const mayProvision = /^(destroy|replace|create)$/.test(action);
  const kinds = mayProvision ? provisioners.get(address.replace(INDEX, "")) : undefined;
  return { address, movedFrom, action, reason, attributes, provisioners: kinds ?? [] };
}

/** By each resource's address without its indexes. */
function provisionersIn(module: unknown, prefix = ""): [string, string[]][] {
  const { resources, module_calls: calls } = fieldsOf(module);
  const itemsOf = (list: unknown): Record<string, unknown>[] =>
    Object.values(fieldsOf(list)).map(fieldsOf);
  const own = itemsOf(resources).map(({ address, provisioners }): [string, string[]] => [
    `${prefix}${address}`,
    [...new Set(itemsOf(provisioners).map(({ type }) => String(type)))],
  ]);
  const called = Object.entries(fieldsOf(calls)).flatMap(([name, call]) =>
    provisionersIn(fieldsOf(call).module, `${prefix}module.${name}.`),
  );
  return [...own, ...called];
}
