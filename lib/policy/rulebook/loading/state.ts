// Caches for choosing a task's rules. They live on the Context, shared by server and pages.
import { LRUCache } from "lru-cache";
import type { RuleSet, Selection } from "@/lib/engine/rules";

export interface Choice {
  selection: Selection;
  /** The embedding model that took part. */
  embedder?: string;
  /** Why no embedding model took part, if one failed. */
  problem?: string;
}

export interface Loading {
  /** The rules as prompts hold them, by version. */
  masked: LRUCache<string, RuleSet>;
  /** By version and task, so none outlives an edit. */
  choices: LRUCache<string, Choice>;
  /** By embedding model and text, so an edit embeds only what changed. */
  vectors: LRUCache<string, Promise<Float32Array>>;
}

export function createLoading(): Loading {
  return {
    masked: new LRUCache({ max: 10 }),
    choices: new LRUCache({ max: 100, ttl: 5 * 60_000 }),
    vectors: new LRUCache({ max: 20_000 }),
  };
}

declare module "@/lib/platform/context" {
  interface Context {
    loading: Loading;
  }
}
