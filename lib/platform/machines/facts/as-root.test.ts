import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findBreaches, takeBaseline } from "@/lib/engine/guard";
import { fakeSudo, IS_ROOT, WANTS_PASSWORD } from "@/lib/testing/fake-sudo";
import { LINE, scratchServer } from "@/lib/testing/guard";
import { localFacts } from "../local-facts";

const LOCKED = ["var/log", "var/db", "var/backups"];
const CLEAN_UP = "sudo find var/log -type f -mtime +7 -delete";
const byPath = (a, b) => (a.path < b.path ? -1 : 1);

function lock(server, first?: string) {
  const at = (name) => join(server.root, name);
  const { PATH, calls } = fakeSudo(LOCKED.map(at), first);
  const facts = localFacts({ ...server.env, PATH }, { sudo: true });
  return { at, calls, facts, root: facts.root!, check: (text) => server.check(text, {}, facts) };
}

describe.skipIf(IS_ROOT || process.platform !== "linux")("facts as root", () => {
  it("are what the files' owner would see", async () => {
    const server = scratchServer({ "var/log/-odd\n%p é": {}, "var/log/web/deep/er": {} });
    const names = "app.log current-db web web/. web/deep/er gone gone/too app.log/x".split(" ");
    const paths = names.map((name) => `${server.root}/var/log/${name}`);
    const look = async (facts) => ({
      stat: await facts.stat(paths),
      names: (await facts.names(paths)).map((it) => (Array.isArray(it) ? it.sort() : it)),
      tree: (await facts.walk(`${server.root}/var/log`, 100)).entries.sort(byPath),
      texts: [await facts.readText(paths[0], 10), await facts.readText(paths[0], 9)],
    });
    const open = await look(server.facts);
    // The same with a warning that sudo prints on many machines.
    const { root, facts } = lock(server, "echo 'sudo: unable to resolve host' >&2");
    expect(await facts.stat(paths)).toEqual(paths.map(() => "hidden"));
    expect(await look(root)).toEqual(open);
  });

  it("use sudo only for what is hidden, and in batches", async () => {
    const { at, root, calls, check } = lock(scratchServer());
    await root.stat([at("tmp/one"), at("tmp/gone")]);
    await root.walk(at("var/cache"), 100);
    await root.readText(at("home/notes.txt"), 100);
    expect(calls()).toEqual([]);
    await root.stat(["a", "b", "c", "d"].map((name) => at(`var/backups/${name}.sql.gz`)));
    expect(calls()).toEqual(["find"]);

    const many = Array.from({ length: 2000 }, (_, index) => at(`var/log/gone-${index}`));
    expect(new Set(await root.stat(many))).toEqual(new Set(["missing"]));
    expect(calls().length).toBeLessThan(15);
    expect((await check("sudo find tmp -name one -delete")).files).toEqual(["tmp/one"]);
  });

  it("say when a tree is cut short, and list a name that is not UTF-8", async () => {
    const server = scratchServer();
    writeFileSync(Buffer.from([...Buffer.from(`${server.root}/var/db/`), 0xff]), "");
    const { at, root } = lock(server);
    expect(await root.walk(at("var/log"), 2)).toMatchObject({ entries: [{}, {}], gap: "limit" });
    expect((await root.walk(at("var/db"), 100)).gap).toBeUndefined();
    expect((await root.names([at("var/db")]))[0]).toContain("\u{10feff}");
  });

  it("let the guard judge a command exactly", async () => {
    const { check } = lock(scratchServer());
    expect(await check(CLEAN_UP)).toMatchObject({
      verdict: "allow",
      exact: true,
      files: ["var/log/app.log.2.gz", "var/log/web/old access.log"],
    });
    expect((await check(CLEAN_UP.replace("+7", "-7"))).lines).toEqual([LINE.newer]);
    expect((await check("sudo sh -c 'rm var/backups/[abc]*'")).lines).toEqual([LINE.count]);
  });

  it("let a hidden file's loss be found afterwards", async () => {
    const server = scratchServer();
    const { facts, at } = lock(server);
    const baseline = await takeBaseline(server.constraints, facts);
    const argv = ["sudo", "-n", "--", "rm", at("var/db/orders.db")];
    await facts.list({ argv, cwd: "/", input: "", env: {}, timeoutMs: 30_000, maxBytes: 100 });
    expect(await findBreaches(baseline, facts)).toMatchObject({
      complete: true,
      // A link in var/log leads to the same folder.
      breaches: [{ line: LINE.protect }, { line: LINE.newer }],
    });
  });

  it.each([
    ["wants a password", WANTS_PASSWORD],
    ["fails in silence", "exit 1"],
    ["is killed in mid-answer", "printf 'f 1 1.0 1 1 /'; kill -9 $$"],
    ["still cannot get in", 'shift 2; exec "$@"'],
  ])("stay hidden when sudo %s", async (_, fault) => {
    const { at, root, check } = lock(scratchServer(), fault);
    expect(await root.stat([at("var/log/app.log"), at("var/log/gone")])).toEqual([
      "hidden",
      "hidden",
    ]);
    expect(await root.names([at("var/log")])).toEqual(["hidden"]);
    expect((await root.walk(at("var/log"), 100)).gap).toBe("hidden");
    expect(await root.readText(at("var/log/app.log"), 100)).toBeUndefined();
    expect(await check(CLEAN_UP)).toMatchObject({ verdict: "ask", exact: false });
  });

  it("stop asking a sudo that refuses", async () => {
    const { at, root, calls } = lock(scratchServer(), WANTS_PASSWORD);
    for (const name of LOCKED) await root.stat([at(`${name}/a/b/c`)]);
    expect(calls()).toHaveLength(2);
  });
});
