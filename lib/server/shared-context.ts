// The pages are bundled apart from the server that runs them, so they meet on `globalThis`.
import type { Context } from "@/lib/context";

const KEY = Symbol.for("belay.context");
const holder = globalThis as { [KEY]?: Context };

export function shareContext(ctx: Context): void {
  holder[KEY] = ctx;
}

export function getContext(): Context {
  const ctx = holder[KEY];
  if (!ctx) throw new Error("The pages need Belay's own server. Start it with `belay start`.");
  return ctx;
}
