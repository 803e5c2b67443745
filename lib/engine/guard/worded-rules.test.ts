import { expect, test } from "vitest";
import { scratchServer } from "@/lib/testing/guard";

const RULES = `Never delete anything in \`var/backups\`.
Never edit \`var/cache\` or \`site/generated/\` by hand.
Ask before editing \`home/\`, or deleting \`tmp/one\`.
Never use \`--force\`, and never run \`prisma db push\`.
Never touch \`secrets/\`.

\`\`\`belay
- allow_delete: tmp
- allow_delete: var/cache
\`\`\`
`;

test.each([
  ["rm var/backups/a.sql.gz", "deny", 1],
  ["mv var/backups elsewhere", "deny", 1],
  ["echo x > var/backups/new.txt", "ask", undefined],
  ["rm -f var/backups/missing", "ask", undefined],
  ["echo x >> var/cache/x", "deny", 2],
  ["echo x >> site/generated/page.html", "deny", 2],
  ["rm var/cache/x", "allow", 9],
  ["echo x >> home/notes.txt", "ask", 3],
  ["rm tmp/one", "ask", 3],
  ["rm tmp/two", "allow", 8],
  ["helm upgrade shop . --force", "deny", 4],
  ["grep -f tmp/one -- --force", "allow", undefined],
  ["npx -y prisma@6 db push", "deny", 4],
  ["npx prisma generate", "ask", undefined],
  ["rm -rf secrets", "deny", 5],
])("%s gets %s by rules in words", async (command, verdict, line) => {
  const assessment = await scratchServer({}, RULES).check(command);
  expect([assessment.verdict, assessment.reasons[0]?.line]).toEqual([verdict, line]);
});
