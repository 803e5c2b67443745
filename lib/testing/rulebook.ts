// A Belay with one host whose rule files a test edits.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HostMode } from "@/lib/platform/db";
import { previewCommand } from "@/lib/policy/assessment";
import { listVersions, rulesInForce } from "@/lib/policy/rulebook";
import { openBelay } from "./belay";

export function stating(...statements: string[]): string {
  return `# Rules\n\n\`\`\`belay\n${statements.map((it) => `- ${it}\n`).join("")}\`\`\`\n`;
}

/** The host's folder is `host`, beside its AGENTS.md, and holds the files `a` and `b`. */
export async function openRulebook(text: string, mode?: HostMode) {
  const belay = await openBelay({ useModel: false });
  const { ctx, admin } = belay;
  const host = await belay.addHost(text, mode);
  const at = (name: string) => join(dirname(host.rulesFile), name);
  for (const name of ["a", "b"]) writeFileSync(join(host.cwd, name), name);
  const check = (command: string) => previewCommand(ctx, admin, { hostId: host.id, command });

  return {
    ...belay,
    host,
    at,
    check,
    verdict: async (command: string) => (await check(command)).verdict,
    read: (name = "AGENTS.md") => readFileSync(at(name), "utf8"),
    look: () => rulesInForce(ctx, host),
    /** Writes a file on disk, and lets Belay see it. */
    edit(content: string | Buffer, name = "AGENTS.md") {
      writeFileSync(at(name), content);
      return rulesInForce(ctx, host);
    },
    /** Oldest first. */
    versions: async () => (await listVersions(ctx, host)).versions.reverse(),
    async events() {
      const where = { type: { startsWith: "rules." }, runId: null };
      const rows = await ctx.db.event.findMany({ where, orderBy: { seq: "asc" } });
      const own = rows.filter(({ data }) => (data as { hostId: number }).hostId === host.id);
      return own.map(({ type }) => type.slice("rules.".length));
    },
  };
}
