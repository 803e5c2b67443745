import { readFileSync } from "node:fs";

/** What PostgreSQL's migrations lead to. The engine can compare only schemas there. */
export const POSTGRES_SCHEMA = "prisma/postgres/schema.prisma";

/** The one schema, as PostgreSQL needs it. */
export function derivePostgresSchema(): string {
  return (
    readFileSync("prisma/schema.prisma", "utf8")
      .replace('provider = "sqlite"', 'provider = "postgresql"')
      .replace(/output += ".*"/, 'output = "../../lib/platform/postgres/generated"')
      // JSONB would reorder keys, and refuse a NUL or half a character in a string.
      .replace(/^ +\w+ +Json\??$/gm, "$& @db.Json")
      .replace(/^ *\/\/.*\n/gm, "")
      .replace(/^/, "// Written by `npm run db -- new`: edit ../schema.prisma instead.\n")
  );
}
