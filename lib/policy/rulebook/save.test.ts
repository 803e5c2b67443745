import { mkdirSync, readdirSync, rmSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { changeHost } from "@/lib/policy/hosts";
import { openRulebook, stating } from "@/lib/testing/rulebook";
import { acceptVersion } from "./decide";
import { viewVersion } from "./history";
import { revertTo } from "./revert";
import { openForEdit, saveDraft } from "./save";

const STRICT = stating("protect: host/a");
const STRICTER = stating("protect: host");
const BROKEN = stating("protekt: host/a");

async function openEditor(text = STRICT) {
  const belay = await openRulebook(text);
  const { ctx, admin, host, at } = belay;
  const open = (name = "AGENTS.md", actor = admin) =>
    openForEdit(ctx, actor, { hostId: host.id, file: at(name) });
  const saveOver = (baseDigest, draft, name = "AGENTS.md") =>
    saveDraft(ctx, admin, { hostId: host.id, file: at(name), text: draft, baseDigest });
  return {
    ...belay,
    open,
    saveOver,
    save: async (draft, name) => saveOver((await open(name)).digest, draft, name),
    async revert(number) {
      return revertTo(ctx, admin, { versionId: (await belay.versions())[number - 1].id });
    },
    async diffOf(number) {
      const { files } = await viewVersion(ctx, (await belay.versions())[number - 1].id);
      return files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines));
    },
  };
}

test("a saved tightening applies, and a saved loosening waits", async () => {
  const { save, saveOver, read, versions } = await openEditor();
  const { digest, current } = await save(STRICTER.replaceAll("\n", "\r\n"));
  expect([current.number, read()]).toEqual([2, STRICTER]);
  expect(await saveOver(digest, STRICT)).toMatchObject({ current, pending: { number: 3 } });
  expect((await versions())[2]).toMatchObject({ origin: "editor", author: { name: "admin" } });
});

test("a save is refused, and changes nothing, unless it is of a sound and current rule file", async () => {
  const { at, addUser, open, save, saveOver, read } = await openEditor();
  const { digest } = await open();
  await expect(open("AGENTS.md", await addUser("approver"))).rejects.toThrow("admin role");
  await expect(open("host/a")).rejects.toThrow("not one of this host's");
  await expect(saveOver(digest, "x", "host/a")).rejects.toThrow("not one of this host's");
  await expect(save(BROKEN)).rejects.toThrow("line 4");
  await expect(save("")).rejects.toThrow("is empty");
  await expect(save("a\ndonn\ufffdes")).rejects.toThrow(/line 2: .* wrong encoding/);
  await expect(save("a\0")).rejects.toThrow("control character");
  await expect(save("a".repeat(5_000_001))).rejects.toThrow("over the limit");
  await expect(save("default: [", "attention_weights.yaml")).rejects.toThrow(
    "attention_weights.yaml",
  );
  expect(read()).toBe(STRICT);

  writeFileSync(at("AGENTS.md"), STRICTER);
  await expect(saveOver(digest, `${STRICT}More.\n`)).rejects.toThrow("changed since you opened");
  expect(read()).toBe(STRICTER);
});

test("broken files are mended one at a time, and their text is kept", async () => {
  const { at, edit, open, save, diffOf, revert, versions } = await openEditor();
  writeFileSync(at("db.md"), stating("forbidd: reboot"));
  await edit(`${BROKEN}\n@db.md\n`);
  expect((await open()).text).toContain("protekt");

  expect((await save(`${STRICT}\n@db.md\n`)).problem).toContain("db.md");
  expect((await save(stating("forbid: reboot"), "db.md")).problem).toBeUndefined();
  expect((await versions()).map(({ status }) => status)).toEqual([
    "earlier",
    "kept",
    "kept",
    "in_force",
  ]);
  expect(await diffOf(2)).toContain("+- protekt: host/a");
  await expect(revert(2)).rejects.toThrow("never a valid");
});

test("a revert applies at once only if its version was in force", async () => {
  const { ctx, admin, edit, revert, read, verdict } = await openEditor();
  await edit(stating("forbid: reboot"));
  await edit(STRICTER);
  expect(await revert(1)).toMatchObject({ current: { number: 4 } });
  expect([read(), await verdict("rm b")]).toEqual([STRICT, "ask"]);

  const { pending } = await revert(2);
  expect(await verdict("rm a")).toBe("deny");
  await acceptVersion(ctx, admin, { versionId: pending.id });
  await edit(BROKEN);
  expect(await revert(5)).toMatchObject({ problem: undefined, current: { number: 5 } });
});

test("a revert of a folder brings files back, and sets newer ones aside", async () => {
  const { ctx, admin, host, at, edit, revert, read } = await openEditor();
  mkdirSync(at("rules"));
  for (const name of ["AGENTS.md", "logs_v1.md", "logs_v2.md", "README.md"]) {
    writeFileSync(at(`rules/${name}`), `# ${name}\n`);
  }
  await changeHost(ctx, admin, { ...host, hostId: host.id, rulesFile: at("rules") });
  rmSync(at("rules/AGENTS.md"));
  writeFileSync(at("rules/logs_v3.md"), "# Three\n");
  await edit(stating("forbid: reboot"), "rules/logs_v4.md");

  const { current, setAside } = await revert(2);
  expect([current.number, setAside.length]).toEqual([4, 2]);
  expect(read("rules/AGENTS.md")).toBe("# AGENTS.md\n");
  expect(readdirSync(at("rules")).filter((name) => name.endsWith(".md"))).toHaveLength(4);
  await expect(revert(1)).rejects.toThrow("Point the host");
});

test("a secret in the rules is restored whole, but is in no table and on no page", async () => {
  const secret = "hunter2-Xq81kLm0";
  const text = stating(`forbid: mysql --password=${secret} shop`);
  const { ctx, edit, revert, read } = await openEditor(text);
  const { pending } = await edit("# Rules\n\nBe careful.\n");
  const shown = [pending, await viewVersion(ctx, pending.id)];
  const stored = [await ctx.db.ruleVersion.findMany(), await ctx.db.event.findMany()];
  expect(JSON.stringify(shown)).toContain("mysql");
  expect(JSON.stringify([shown, stored])).not.toContain(secret);

  await revert(1);
  expect(read()).toBe(text);
});

test("a file that is not UTF-8 is a broken edit, and a revert keeps its bytes", async () => {
  const { ctx, admin, edit, read, verdict } = await openRulebook(STRICT);
  const latin = Buffer.from(`${STRICT}Café.\n`, "latin1");
  const { problem, current } = await edit(latin);
  expect(problem).toMatch(/line 6: .* Save it as UTF-8/);
  expect(await verdict("rm a")).toBe("deny");

  const reverted = await revertTo(ctx, admin, { versionId: current.id });
  expect([reverted.problem, read()]).toEqual([undefined, STRICT]);
  expect(reverted.setAside.map((file) => readFileSync(file))).toEqual([latin]);
});
