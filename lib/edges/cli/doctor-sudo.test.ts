import { symlinkSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { afterEach, expect, it, vi } from "vitest";
import { migrate, openDatabase, readMigrations } from "@/lib/platform/storage";
import { fakeSudo, WANTS_PASSWORD } from "@/lib/testing/fake-sudo";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { doctor } from "./doctor";
import { diagnoseSudo } from "./doctor-sudo";

vi.mock("./package-root", () => ({ PACKAGE_ROOT: process.cwd() }));
vi.mock("@/lib/platform/models/diagnose", () => ({
  diagnoseModels: async () => ["Ollama", "Model"].map((name) => ({ name, ok: true, detail: "" })),
}));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it.each([
  ["wants a password", WANTS_PASSWORD],
  ["does not permit find", `[ "$2" = -l ] && exit; ${WANTS_PASSWORD}`],
  ["not GNU find", "echo 'find: -printf: unknown primary or operator' >&2; exit 1"],
  ["must have a tty", "echo 'sudo: sorry, you must have a tty to run sudo' >&2; exit 1"],
])("says that sudo has a fault: %s", async (detail, fault) => {
  vi.stubEnv("PATH", fakeSudo([], fault).PATH);
  expect(await diagnoseSudo("/")).toEqual({
    ok: false,
    detail: expect.stringContaining(detail),
    remedy: expect.stringContaining("May use sudo"),
  });
});

it("says that sudo is missing", async () => {
  const folder = scratchFolder();
  for (const name of ["bash", "sleep"]) symlinkSync(`/bin/${name}`, join(folder, name));
  vi.stubEnv("PATH", folder);
  expect((await diagnoseSudo("/")).detail).toBe("It is not installed.");
});

it("tries sudo only for a host that has it on, and accepts a database due for an upgrade", async () => {
  const data = scratchFolder();
  const file = join(data, "belay.db");
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const report = async () => {
    log.mockClear();
    await doctor({ data });
    return log.mock.calls.join("\n");
  };
  vi.stubEnv("PATH", fakeSudo([], WANTS_PASSWORD).PATH);
  migrate(new Database(file), readMigrations(".").slice(0, 1));
  expect(await report()).toMatch(/ok +Database: .* The next start upgrades it/);

  const db = openDatabase(file, readMigrations("."));
  await db.host.create({ data: { name: "web", kind: "local", cwd: data, rulesFile: "/none" } });
  expect(await report()).not.toContain("sudo:");
  await db.host.updateMany({ data: { maySudo: true } });
  expect(await report()).toContain("FAIL sudo: It wants a password");
  await db.$disconnect();
});
