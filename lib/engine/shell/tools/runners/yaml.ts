// Loaded on demand in place of `yaml` itself, which has no named exports once a bundle loads it so.
import { parse } from "yaml";

export function parseYaml(text: string): unknown {
  return parse(text, { logLevel: "silent" });
}
