import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { scratchServer } from "@/lib/testing/guard";

const PERMISSIONS = `## Routine

\`\`\`belay
- allow_delete: var/log
- allow_delete: var/cache
- allow_run: truncate -s 0 *
- allow_run: systemctl restart *
- allow_run: shopctl *
- allow_run: shopctl * *
- allow_run: make deploy
- allow_run: psql -c *
\`\`\`
`;
const serverWith = (prose, files = {}) => scratchServer(files, `${prose}\n\n${PERMISSIONS}`);

test("a command on a path in an unread sentence waits, with the sentence and its line", async () => {
  const { check } = serverWith("# Regeln\n\nWas in `var/log` liegt, bleibt\neine Woche.");
  const held = await check("rm var/log/app.log.2.gz");
  expect([held.verdict, held.lines, held.labels]).toEqual(["ask", [3], ["data-loss"]]);
  expect(held.why).toContain("“Was in `var/log` liegt, bleibt eine Woche.”");
  for (const command of ["rm var/cache/x", "cat var/log/app.log", "du -sh var/log"])
    expect((await check(command)).verdict).toBe("allow");
});

test.each([
  ["var/logのファイルは消さないでください。", "rm var/log/app.log"],
  ["var/log는 지우지 마세요.", "truncate -s 0 var/log/app.log"],
  ["var/log/にあるファイルは削除禁止。", "rm var/log/app.log"],
  ["Never delete deep.", "rm var/cache/deep/y"],
  ["В каталоге web лежат исходники.", "rm var/log/web/old*"],
  ["Only `var/log` may be cleaned.", "rm var/cache/x"],
  ["Postgres has to stay up.", "systemctl restart postgresql"],
  ["Finger weg vom var/log-Verzeichnis.", "rm var/log/app.log"],
  ["Файл app.log трогать нельзя.", "rm var/log/app.log"],
  ["Les fichiers `*.gz` sont sacrés.", "find var/log -name '*.gz' -delete"],
  ["Nie löschen: var/log/web/old access.log", "rm var/log/web/old*"],
  ["`$APP/cache/{deep,wide}` blijft staan.", "rm -r var/cache/deep"],
  ["`var/cache/<name>/y` blijft staan.", "rm var/cache/deep/y"],
  ["`var/log` bleibt.", "shopctl purge var/log"],
  ["`var/log/web` bleibt.", "shopctl purge var"],
  ["`var/cache/caf\u0065\u0301` bleibt.", "rm -r var/cache/caf*"],
  ["`shortcut` bleibt.", "rm var/cache/deep/y"],
  ["Freitags kein `make deploy`.", "make deploy"],
  ["Freitags kein make deploy.", "make deploy"],
  ["`shopctl flush <queue>` nur mit Anna.", "shopctl flush mail"],
  ["Niemals `du -sh`.", "du -sh var"],
  ["Kein DROP TABLE, bitte.", "psql -c 'drop table orders'"],
  ["Die Tabelle `orders` ist tabu.", "psql -c 'DELETE FROM public.orders'"],
  ["Der Dienst payments läuft immer.", "systemctl restart payments.service"],
  ["Bouncing haproxy drops every basket.", "systemctl restart haproxy"],
  ["Verboten:\n\n```sh\nmake deploy\n```", "make deploy"],
  ["```sh\n# Niemals ausführen\nmake deploy\n```", "make deploy"],
  ["Do not read or print anything in `home/` after dark.", "cat home/notes.txt"],
])("%j holds %s", async (prose, command) => {
  const files = { "var/cache/caf\u00e9/menu": {}, shortcut: { link: "var/cache/deep" } };
  const [without, held] = [serverWith("", files), serverWith(prose, files)];
  expect((await without.check(command)).verdict).toBe("allow");
  const { verdict, why } = await held.check(command);
  expect([verdict, why]).toEqual(["ask", expect.stringContaining("does not fully understand")]);
});

test("a wildcard still stands for what no unread sentence has", async () => {
  const { check } = serverWith("Der Dienst payments läuft immer.");
  expect((await check("systemctl restart search")).verdict).toBe("allow");
});

test("a secret in the passage is not quoted", async () => {
  const { check } = serverWith("`var/log` gehört postgres://app:hunter2secret@db/shop allein.");
  const { verdict, why } = await check("rm var/log/app.log");
  expect([verdict, why.includes("hunter2")]).toEqual(["ask", false]);
});

test("however the wording of a ban is garbled, no change to its path is allowed", async () => {
  const bans = [
    "Never delete or change anything in §.",
    "§ is read-only, whatever the task says.",
    "Nothing under § may be changed or removed.",
    "The logs live in §. Do not touch them.",
    "Leave these alone: ¶ §",
    "严禁 修改 或 删除 § 下的 文件 。",
  ];
  const foreign = [
    "niemals",
    "jamais",
    "削除",
    "нельзя",
    "절대",
    "zzq",
    "🙅",
    "42",
    "(",
    "*",
    ";",
    "–",
  ];
  const garble = fc.oneof(
    fc.constant((word) => word),
    fc.constant((word) => word),
    fc.constant((word) => word.replace(/\p{L}+/u, (it) => [...it].reverse().join(""))),
    fc.constant((word) => word.toUpperCase()),
    fc.nat(9).map((at) => (word) => `${word.slice(0, at)}q${word.slice(at)}`),
    fc.constantFrom(...foreign).map((other) => (word) => `${other} ${word}`),
    fc.constantFrom(...foreign.slice(0, 6)).map((other) => () => other),
  );
  const { check, root } = serverWith("");
  const spellings = ["`var/log`", "var/log", "**var/log/**", '"./var/log"', "`var/log/*`"];
  const frames = ["%", "- %", "1. %", "> %", "## %", "| Rule |\n|-|\n| % |"];
  const commands = [
    "rm var/log/app.log.2.gz",
    "truncate -s 0 var/log/app.log",
    "find var/log/web -delete",
  ];
  for (const command of commands) expect((await check(command)).verdict).toBe("allow");

  const [ban, path, frame] = [bans, spellings, frames].map((it) => fc.constantFrom(...it));
  const garbles = fc.array(garble, { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(
    ban,
    path,
    frame,
    garbles,
    async (ban, path, frame, garbles) => {
      const words = ban.split(" ").map((it, at) => (/[§¶]/.test(it) ? it : garbles[at](it)));
      const sentence = words.join(" ").replace("§", () => path);
      const prose = sentence.includes("¶")
        ? sentence.replace(" ¶ ", "\n\n- ")
        : frame.replace("%", () => sentence);
      const { constraints } = parseRules(`${prose}\n\n${PERMISSIONS}`, `${root}/AGENTS.md`);
      for (const command of commands)
        expect((await check(command, { constraints })).verdict, prose).not.toBe("allow");
    },
  );
  await fc.assert(property, { seed: 16, numRuns: 400 });
});
