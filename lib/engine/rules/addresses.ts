// Terraform's addresses, such as `module.db["eu"].aws_db_instance.main[0]`, and patterns of them.
import { textMatcher } from "@/lib/engine/shell";

interface Part {
  name: string;
  /** The index of `count` or `for_each`, without its quotes. */
  key?: string;
}

interface Address {
  modules: Part[];
  /** The type and then the name. A pattern may stop before either. */
  resource: Part[];
}

const PART = /([\p{L}\p{N}_*?-]+)(?:\[("(?:[^"\\]|\\.)*"|[\w*?-]+)\])?(?:\.(?!$)|$)/guy;

export function parseAddress(text: string): Address | undefined {
  const matches = [...text.matchAll(PART)];
  if (text === "" || matches.map(([it]) => it).join("") !== text) return undefined;
  const parts = matches.map(([, name = "", key]) => ({ name, key: key?.replace(/^"|"$/g, "") }));
  const modules: Part[] = [];
  while (parts[0]?.name === "module" && parts[1]) modules.push(...parts.splice(0, 2).slice(1));
  const [type] = parts;
  const isSound = parts.length <= 2 && type?.key === undefined && type?.name !== "module";
  return isSound ? { modules, resource: parts } : undefined;
}

/**
 * Whether `given`, a resource or a whole module, takes in something that the pattern names. A pattern
 * holds in every module below the one that it names, and for every index unless it gives one.
 */
export function meetsAddress(pattern: string, given: string): "yes" | "maybe" | "no" {
  const [wanted, found] = [parseAddress(pattern), parseAddress(given)];
  if (!wanted || !found) return /^(module\..*\.)?data\./.test(given) ? "no" : "maybe";
  if (!agree(wanted.modules, found.modules)) return "no";
  const depth = found.modules.length - wanted.modules.length;
  if (found.resource.length === 0) return depth > 0 && wanted.resource.length > 0 ? "maybe" : "yes";
  return depth >= 0 && agree(wanted.resource, found.resource) ? "yes" : "no";
}

/** Whether one pattern surely names all that another does, as it is the start of it. */
export function addressCovers(outer: string, inner: string): boolean {
  return inner.startsWith(outer) && /^($|[.[])/.test(inner.slice(outer.length));
}

/** As far as both go. */
function agree(wanted: Part[], found: Part[]): boolean {
  const fits = (pattern?: string, text?: string): boolean =>
    pattern === undefined ||
    text === undefined ||
    pattern === text ||
    textMatcher(pattern).test(text);
  return wanted.every(
    ({ name, key }, at) => fits(name, found[at]?.name) && fits(key, found[at]?.key),
  );
}
