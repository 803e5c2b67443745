// Loaded on demand in place of `yaml` itself, which has no named exports once a bundle loads it so.
import { parse } from "yaml";

export interface Kubeconfig {
  "current-context"?: unknown;
  contexts?: { name?: unknown; context?: { cluster?: unknown; namespace?: unknown } }[];
  clusters?: { name?: unknown; cluster?: { server?: unknown } }[];
}

export function parseKubeconfig(source: string = ""): Kubeconfig {
  try {
    const config = parse(source, { logLevel: "silent" }) as Kubeconfig;
    const list = <Item>(items?: Item[]): Item[] => (Array.isArray(items) ? items : []);
    return { ...config, contexts: list(config.contexts), clusters: list(config.clusters) };
  } catch {
    // The parser's message would quote the file.
    return {};
  }
}
