// The hosts, cluster contexts and environments of a hook's call, as one column that can be searched.
import { isIP } from "node:net";
import type { Prisma } from "@/lib/platform/db";
import { toSearchText } from "./search-text";

/** `deploy@web-1.example.com:22` is also found as `web-1.example.com`, and as `web-1`. */
export function toPlaces(names: string[]): string {
  const forms = names.flatMap((name) => {
    const host = name.replace(/^.*@|(?<=^[^:]*):\d+$/g, "");
    return [name, host, isIP(host) ? host : host.replace(/\..*/, "")];
  });
  return ` ${[...new Set(forms.map(toWord))].filter(Boolean).join(" ")} `;
}

export function withPlace(name: string): Prisma.HookCallWhereInput {
  return { places: { contains: ` ${toWord(name)} ` } };
}

function toWord(name: string): string {
  return toSearchText(name.trim()).replace(/\s+/g, "␣");
}
