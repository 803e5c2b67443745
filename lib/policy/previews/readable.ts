// Which files a diff may show.
import { quote } from "@/lib/engine/shell";
import type { PreviewRequest } from "./preview";

/** Whether the guard would let a file be printed unasked. That rules out secrets under any name. */
export function permissionToRead(
  check: PreviewRequest["check"],
  program: "cat" | "sudo cat" = "cat",
): (path: string) => Promise<boolean> {
  return remembering(
    async (path) => (await check(`${program} ${quote(path)}`)).verdict === "allow",
  );
}

export function remembering<Value>(find: (key: string) => Value): (key: string) => Value {
  const found = new Map<string, Value>();
  return (key) => {
    if (!found.has(key)) found.set(key, find(key));
    return found.get(key) as Value;
  };
}
