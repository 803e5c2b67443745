// Vitest's set-up of a folder that all tests of one run share.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "belay-run-"));
  process.env.BELAY_TEST_RUN_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
