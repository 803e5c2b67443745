import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyLabel } from "@/components/approvals/copy-label";
import { localFiles } from "@/lib/platform/machines/kept/local-files";
import { IS_ROOT } from "@/lib/testing/fake-sudo";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { offerUndo } from "./offer";

test.skipIf(IS_ROOT)("names the gravest thing that Belay's user could not undo", async () => {
  const root = scratchFolder();
  for (const [name, mode] of Object.entries({ open: 0o700, fixed: 0o500, shut: 0 })) {
    mkdirSync(join(root, name));
    writeFileSync(join(root, name, "file"), "");
    chmodSync(join(root, name), mode);
    onTestFinished(() => chmodSync(join(root, name), 0o700));
  }
  writeFileSync(join(root, "private"), "", { mode: 0 });
  symlinkSync("private", join(root, "link"));
  const barrier = (...names) =>
    localFiles.findBarrier(names.map((name) => ({ path: join(root, name) })));

  expect(await barrier("open/file", "link", "gone")).toBeUndefined();
  expect(await barrier("open/file", "fixed/file")).toBe("unwritable");
  expect(await barrier("fixed/file", "private")).toBe("unreadable");
  expect(await barrier("shut/file")).toBe("unreadable");
  const someoneElse = vi.spyOn(process, "geteuid").mockReturnValue(process.getuid!() + 1);
  onTestFinished(() => someoneElse.mockRestore());
  expect(await barrier("open/file")).toBe("foreign");
});

test.skipIf(IS_ROOT)("the offer of a copy says what stands in its way", async () => {
  const root = scratchFolder();
  const path = join(root, "file");
  const assessment = { exact: false, affected: [{ path, change: "delete", bytes: 0 }] };
  const offer = async () => (await offerUndo(localFiles, root, assessment))!;
  writeFileSync(path, "", { mode: 0 });
  expect(await offer()).toMatchObject({ fits: false, isDefault: false });
  expect(copyLabel(await offer())).toMatch(/^No permission to copy 1 file/);

  chmodSync(path, 0o400);
  chmodSync(root, 0o500);
  onTestFinished(() => chmodSync(root, 0o700));
  expect(copyLabel(await offer())).toMatch(/^Keep .* cannot restore it all and more may be lost$/);
});
