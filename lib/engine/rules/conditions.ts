import { hasGlob } from "@/lib/engine/shell";
import { type Field, mistake, oneName, onPath, quantity } from "./fields";
import { parsePercent, parseSize } from "./quantities";
import { parseSchedule } from "./schedule";
import type { Condition, Scope } from "./types";

/** The keys that go with `only_run` and `only_change`. */
export const CONDITIONS: Record<string, (field: Field, scope: Scope) => Condition> = {
  during: (field) => ({ test: "during", schedule: parseSchedule(field) }),
  while_active: (field) => ({ test: "active", service: serviceOf(field) }),
  while_inactive: (field) => ({ test: "inactive", service: serviceOf(field) }),
  when_free_below: freeBelow,
};

function serviceOf(field: Field): string {
  if (!hasGlob(field.value)) return oneName(field, "service");
  throw mistake(field, `"${field.value}" could be several services. Write one name in full.`);
}

function freeBelow(field: Field, scope: Scope): Condition {
  const [value = "", disk] = field.value.split(/\s+on\s+(.*)/i);
  const unit = value.endsWith("%") ? "percent" : "bytes";
  const parse = unit === "percent" ? parsePercent : parseSize;
  const amount = quantity(
    { ...field, value },
    parse,
    "a share such as 15%, or a size such as 20GB",
  );

  const named = disk === undefined ? scope : onPath({ ...field, value: disk });
  if (named !== "anything" && "path" in named) {
    return { test: "free_below", path: named.path, amount, unit };
  }
  throw mistake(field, `"${value}" does not say which disk. Write "${value} on /var".`);
}
