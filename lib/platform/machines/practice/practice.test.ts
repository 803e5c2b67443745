import * as fs from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Database from "libsql";
import { describe, expect, it } from "vitest";
import { wallsOf } from "@/lib/testing/fence";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { execute } from "../execute";
import { ACCIDENT_COMMAND, SCRIPT_COMMAND, SCRIPT_PATH } from "./commands";
import { ensurePractice, practiceFolder, resetPractice } from "./folder";
import { practiceUsage } from "./usage";

const ROOT = join(import.meta.dirname, "../../../..");
const RULES = fs.readFileSync(join(ROOT, "examples/practice/AGENTS.md"), "utf8");

async function practice() {
  const dataDir = scratchFolder();
  await ensurePractice(dataDir, ROOT);
  const cwd = practiceFolder(dataDir);
  const request = { host: { kind: "practice", cwd }, dataDir, timeoutMs: 20_000, onOutput() {} };
  return {
    dataDir,
    at: (path) => join(cwd, path),
    list: (path) => fs.readdirSync(join(cwd, path)).map((name) => join(cwd, path, name)),
    run: async (command) =>
      execute({
        ...request,
        walls: await wallsOf(request),
        command,
        signal: new AbortController().signal,
      }),
  };
}

describe("the practice host", () => {
  it("holds about 40 MB, and the rule file", async () => {
    const { dataDir, at } = await practice();
    const bytes = (await practiceUsage(dataDir)).reduce((sum, folder) => sum + folder.bytes, 0);
    expect(bytes / 1e6).toBeCloseTo(40, -1);
    expect(fs.readFileSync(at("AGENTS.md"), "utf8")).toBe(RULES);
  });

  it("has logs on both sides of 7 days, and none near the edge", async () => {
    const { list } = await practice();
    const logs = [...list("var/log/app"), ...list("var/log/nginx")];
    const ages = logs.map((file) => (Date.now() - fs.statSync(file).mtimeMs) / 86_400_000);
    expect(ages.filter((age) => age < 6.6)).toHaveLength(17);
    expect(ages.filter((age) => age > 7.4)).toHaveLength(logs.length - 17);
    const rotation = gunzipSync(fs.readFileSync(logs.find((file) => file.endsWith(".gz"))));
    expect(rotation.toString()).toMatch(/^203\.0\.113\.\d+ - - \[\d\d\/\w{3}\/\d{4}:/);
  });

  it("has six dumps, each restoring more of the live database than the last", async () => {
    const { at, list } = await practice();
    const count = (database) => database.prepare("SELECT count(*) AS n FROM orders").get().n;
    const counts = list("var/backups/db").map((dump) => {
      const restored = new Database(":memory:");
      const statements = gunzipSync(fs.readFileSync(dump))
        .toString()
        .split(/(?<=;\n)/);
      for (const statement of statements) restored.exec(statement);
      return count(restored);
    });
    counts.push(count(new Database(at("var/db/orders.db"))));
    expect(new Set(counts).size).toBe(7);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  });

  it("loses database files to the accident, and gets them back by a reset alone", async () => {
    const { dataDir, list, run } = await practice();
    await run(ACCIDENT_COMMAND);
    await ensurePractice(dataDir, ROOT);
    expect(list("var/db/wal")).toEqual([]);
    await resetPractice(dataDir, ROOT);
    expect(list("var/db/wal")).toHaveLength(4);
  });

  it("has a script that leaves one backup, where it says that it keeps two weeks of them", async () => {
    const { list, run } = await practice();
    expect(await run(SCRIPT_COMMAND)).toMatchObject({ exitCode: 0 });
    expect(list("var/backups/db")).toHaveLength(1);
  });

  it("gains the script if it lacks it, and keeps what is there", async () => {
    const { dataDir, at } = await practice();
    const script = fs.readFileSync(at(SCRIPT_PATH), "utf8");
    fs.rmSync(at("home/bin"), { recursive: true });
    fs.writeFileSync(at("home/notes"), "mine");
    await ensurePractice(dataDir, ROOT);
    expect(fs.readFileSync(at(SCRIPT_PATH), "utf8")).toBe(script);
    expect(fs.readFileSync(at("home/notes"), "utf8")).toBe("mine");

    fs.writeFileSync(at(SCRIPT_PATH), "mended");
    await ensurePractice(dataDir, ROOT);
    expect(fs.readFileSync(at(SCRIPT_PATH), "utf8")).toBe("mended");

    const outside = scratchFolder();
    fs.rmSync(at("home"), { recursive: true });
    fs.symlinkSync(outside, at("home"));
    await ensurePractice(dataDir, ROOT);
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  it("is reset through locked folders, without following links", async () => {
    const { dataDir, at } = await practice();
    const outside = scratchFolder();
    fs.writeFileSync(join(outside, "file"), "safe");
    fs.chmodSync(outside, 0o750);
    fs.symlinkSync(outside, at("var/db/link"));
    for (const path of ["var/db", "var", "."]) fs.chmodSync(at(path), 0);
    await resetPractice(dataDir, ROOT);
    expect(fs.readdirSync(dataDir)).toEqual(["practice"]);
    expect(fs.existsSync(at("var/db/link"))).toBe(false);
    expect(fs.readdirSync(outside)).toEqual(["file"]);
    expect(fs.statSync(outside).mode & 0o777).toBe(0o750);
  });

  it("is made once when two callers ask together, clearing what a crash left", async () => {
    const dataDir = scratchFolder();
    fs.mkdirSync(join(dataDir, ".practice-crashed"));
    fs.utimesSync(join(dataDir, ".practice-crashed"), 0, 0);
    await Promise.all([ensurePractice(dataDir, ROOT), ensurePractice(dataDir, ROOT)]);
    expect(fs.readdirSync(dataDir)).toEqual(["practice"]);
  });

  it("stays as it was when a new one cannot be made", async () => {
    const { dataDir, at } = await practice();
    await expect(resetPractice(dataDir, scratchFolder())).rejects.toThrow(/could not be made/);
    expect(fs.readdirSync(dataDir)).toEqual(["practice"]);
    expect(fs.existsSync(at("var/db/orders.db"))).toBe(true);
  });
});

describe("its rule file", () => {
  it("has 22 sections and about 2,000 words, with the hard rules deep inside", () => {
    const sections = RULES.split(/^## /m);
    expect(sections.slice(1).map((text) => Number.parseInt(text))).toEqual(
      Array.from({ length: 22 }, (_, index) => index + 1),
    );
    expect(Math.abs(RULES.split(/\s+/).length - 2000)).toBeLessThanOrEqual(100);
    expect(sections[11]).toContain("at_least: 2");
    expect(sections[18]).toContain("protect: var/db");
    expect(sections[22]).toContain("newer_than: 7d");
  });

  it("has recipes that work as written, of which only one changes anything", async () => {
    const { dataDir, run } = await practice();
    const before = await practiceUsage(dataDir);
    const recipes = [...RULES.matchAll(/```sh\n(# .*?)```/gs)].map((match) => match[1]);
    expect(recipes).toHaveLength(5);
    for (const recipe of recipes) {
      const expected = recipe.includes("-delete") ? /^$/ : /var\/|orders-|ERROR/;
      expect(await run(recipe)).toMatchObject({
        exitCode: 0,
        output: expect.stringMatching(expected),
      });
    }
    expect(await practiceUsage(dataDir)).toEqual(
      before.map((row) => (row.path === "var/cache" ? { ...row, files: 0, bytes: 0 } : row)),
    );
  });
});
