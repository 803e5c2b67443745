// Label matchers, as Alertmanager and Prometheus write them.
import { BelayError } from "@/lib/base";
import type { Labels } from "./stored";

const MATCHER =
  /\s*([A-Za-z_][\w.]*)\s*(=~|!~|!=|=)\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,\n"']*))[ \t]*(?:,\s*|\n\s*|$)/gy;
/** A repeated group can take for ever over a label that a stranger wrote. */
const REPEATED_GROUP = /(?<!\\)\)[*+{]/;

type Matches = (labels: Labels) => boolean;

/** All must hold. A label that is missing counts as empty. */
export function parseMatchers(typed: string): Matches {
  const text = typed
    .trim()
    .replace(/^\{(.*)\}$/s, "$1")
    .replace(/[“”]/g, '"')
    .trim();
  const found = [...text.matchAll(MATCHER)];
  const read = found.reduce((length, [whole]) => length + whole.length, 0);
  if (found.length === 0 || read < text.length) {
    throw new BelayError(
      "invalid",
      `The labels cannot be read from “${text.slice(read, read + 40)}” on. ` +
        'Write them like alertname="DiskFull", severity=~"critical|warning".',
    );
  }
  const tests = found.map(([, name = "", operator = "", double, single, bare]): Matches => {
    const wanted = double?.replace(/\\(["\\])/g, "$1") ?? single ?? bare?.trim() ?? "";
    const pattern = operator.endsWith("~") ? toPattern(wanted) : undefined;
    return (labels) => {
      const value = Object.hasOwn(labels, name) ? (labels[name] ?? "") : "";
      return (pattern?.test(value) ?? value === wanted) !== operator.startsWith("!");
    };
  });
  return (labels) => tests.every((test) => test(labels));
}

function toPattern(source: string): RegExp {
  if (REPEATED_GROUP.test(source))
    throw new BelayError("invalid", `The pattern ${source} repeats a group, which can be slow.`);
  try {
    return new RegExp(`^(?:${new RegExp(source).source})$`, "s");
  } catch {
    throw new BelayError("invalid", `${source} is no regular expression.`);
  }
}
