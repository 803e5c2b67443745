import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { parseAcls, PRINT_ACLS } from "./acls";
import { aclsOf } from "./local-files";

function twoFiles() {
  const folder = scratchFolder();
  const [plain, listed] = [join(folder, "x".repeat(200)), join(folder, "listed")];
  for (const path of [plain, listed]) writeFileSync(path, "", { mode: 0o600 });
  execFileSync("setfacl", ["-m", `u:${process.getuid!()}:rw`, listed]);
  return { folder, plain, listed };
}

describe.runIf(process.platform === "linux")("ACLs", () => {
  test("one is found after more paths than a command can take", async () => {
    const { plain, listed } = twoFiles();
    const acls = await aclsOf([...Array(1000).fill(plain), listed]);
    expect([...acls.keys()]).toEqual([listed]);
  });

  test("without getfacl, a file that has one is refused by name, and any other is not", () => {
    const { folder, plain, listed } = twoFiles();
    const PATH = join(folder, "bin");
    mkdirSync(PATH);
    for (const tool of ["ls", "grep", "uname"]) symlinkSync(`/bin/${tool}`, join(PATH, tool));
    const read = (...paths: string[]) =>
      parseAcls(
        spawnSync("/bin/sh", ["-c", PRINT_ACLS, "sh", ...paths], { env: { ...process.env, PATH } })
          .stdout,
      );
    expect(read(plain).size).toBe(0);
    expect(() => read(plain, listed)).toThrow(
      new Error(`${listed} has an ACL, and its host lacks the acl package`),
    );
  });
});
