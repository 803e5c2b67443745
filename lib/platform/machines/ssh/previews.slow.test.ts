import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addSshHost } from "@/lib/policy/hosts";
import { openBelay } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { canServeSsh, REMOTE_FOLDER, startSshd } from "@/lib/testing/sshd";
import { machineOf } from "../machine";

const SET_UP = `printf 'port = 80\\nworkers = 2\\n' > app.conf
  git config --global user.name Ada; git config --global user.email ada@example.com
  git init -q --bare -b main ../remote; git init -qb main; git remote add origin ../remote
  for it in first second; do git commit -q --allow-empty -m $it; done
  git push -qu origin main; git reset -q HEAD~
  ln -s /bin/sleep shopd
  setsid bash -c './shopd 600 & echo $! > shopd.pid; wait; touch ended' </dev/null >/dev/null 2>&1 &
  until [ -s shopd.pid ]; do sleep 0.05; done`;

test.runIf(canServeSsh())(
  "an SSH host's files, processes and commits are previewed there",
  async () => {
    const folder = scratchFolder();
    const sshd = await startSshd(folder);
    onTestFinished(sshd.stop);
    vi.stubEnv("PATH", sshd.searchPath);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { ctx, admin, command, until, approve, ended } = await openBelay();
    const rulesFile = join(folder, "AGENTS.md");
    writeFileSync(rulesFile, "# Rules\n\nBe careful.\n");
    const fields = { name: "web", mode: "supervised", address: "web", cwd: "~/srv", rulesFile };
    const host = await addSshHost(ctx, admin, { ...fields, fingerprint: sshd.fingerprint() });
    const { list } = await machineOf(host, ctx.config).facts();
    const limits = { cwd: REMOTE_FOLDER, env: {}, input: "", timeoutMs: 10_000, maxBytes: 10_000 };
    const there = async (script) =>
      (await list({ ...limits, argv: ["bash", "-c", script] })).output;
    await there(SET_UP);

    async function previewAndRun(text, whileWaiting) {
      const runId = await command(text, host.id);
      await whileWaiting((await until(runId, "waiting")).steps[0].assessment);
      await approve(runId);
      expect((await ended(runId)).status).toBe("finished");
    }
    const read = (name) => readFileSync(sshd.file(name), "utf8");

    await previewAndRun("sed -i s/2/8/ app.conf", ({ written }) => {
      expect(written.diffs[0].hunks[0].lines).toEqual([
        " port = 80",
        "-workers = 2",
        "+workers = 8",
      ]);
      expect(read("app.conf")).toContain("workers = 2");
    });
    expect(read("app.conf")).toBe("port = 80\nworkers = 8\n");

    // The pattern also fits the helpers through which Belay looks.
    await previewAndRun("kill $(pgrep -f '^./shopd|^timeout|^bash --norc -p')", ({ signalled }) => {
      expect(signalled).toMatchObject({
        gaps: [],
        processes: [{ pid: Number(read("shopd.pid")), user: "ops" }],
      });
      expect(existsSync(sshd.file("ended"))).toBe(false);
    });
    await expect.poll(() => existsSync(sshd.file("ended"))).toBe(true);

    const remoteLog = () => there("git -C ../remote log --format=%s");
    await previewAndRun("git push -f", async ({ dropped }) => {
      expect(dropped).toMatchObject({ gaps: [], losses: [{ commits: [{ subject: "second" }] }] });
      expect(await remoteLog()).toBe("second\nfirst\n");
    });
    expect(await remoteLog()).toBe("first\n");
  },
  60_000,
);
