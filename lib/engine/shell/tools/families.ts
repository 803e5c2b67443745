import type { Tool } from "../context";
import { runSpec, type Spec } from "./spec";

/** Each key holds the names that a description goes by, with spaces between them. */
export type Family = Record<string, Spec | Tool>;

/** Of two with one name, the later counts. */
export function toolsOf(families: Family[]): Map<string, Tool> {
  const tools = new Map<string, Tool>();
  for (const family of families) {
    for (const [names, description] of Object.entries(family)) {
      const tool: Tool =
        typeof description === "function" ? description : (call) => runSpec(description, call);
      names.match(/\S+/g)?.forEach((name) => tools.set(name, tool));
    }
  }
  return tools;
}
