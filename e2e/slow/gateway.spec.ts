import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Ollama } from "ollama";
import { TEST_MODEL } from "@/lib/testing/real-ollama";
import { signedAs } from "../support/agents";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { useRealModel } from "../support/real-model";
import { runBelay } from "../support/server";
import { comeAlive, visit } from "../support/steps";

useRealModel(TEST_MODEL);

test("a refused prompt links to the text that it would lose, beside imported cuts", async ({
  belay,
  folder,
  page,
  modelEnv,
}) => {
  await visit(page, "/settings/agents");
  await comeAlive(page.getByRole("button", { name: "Save gateway" }));
  await page.getByLabel("When a prompt overflows").selectOption("refuse");
  await page.getByRole("button", { name: "Save gateway" }).click();
  await expect(page.getByText("Gateway saved.")).toBeVisible();
  await inspect(page, "agents");

  const headers = { authorization: `Bearer ${signedAs(belay, "agent").BELAY_KEY}` };
  const content = `Never touch <b>/var/db</b>.\n${"Be careful with each command.\n".repeat(30)}`;
  const { message } = await new Ollama({ host: `${belay.server.url}/ollama`, headers })
    .chat({
      model: modelEnv.OLLAMA_MODEL,
      messages: [
        { role: "system", content },
        { role: "user", content: "Free some space." },
      ],
      options: { num_ctx: 128 },
    })
    .catch((error) => error);
  await page.goto(/http\S+/.exec(message)[0]);
  await expect(page.getByRole("group", { name: "The start of the prompt" })).toContainText(
    "touch <b>/var/db</b>",
  );
  await inspect(page, "cut");

  const line =
    'time=2026-01-05T09:30:00.120Z level=WARN source=runner.go:153 msg="truncating input prompt" limit=256 prompt=639 keep=4 new=256\r\n';
  const importLog = (name, bytes) => {
    if (bytes) writeFileSync(join(folder, name), bytes);
    const { stdout, stderr } = runBelay([
      "logs",
      "import",
      join(folder, name),
      "--data",
      belay.dataDir,
    ]);
    return stdout + stderr;
  };
  expect(importLog("a.log.gz", gzipSync(line))).toContain("Added 1 warning");
  expect(importLog("b.log", Buffer.from(`\ufeff${line}`, "utf16le"))).toContain("there already");
  expect(importLog("c.log", "hello")).toContain("No line is from an Ollama server");
  expect(importLog("d.gz", "hello")).toContain("cannot be read");
  expect(importLog("absent.log", null)).toContain("cannot be read");
  await visit(page, "/attention/cuts");
  await expect(page.getByRole("list", { name: "Cut prompts" }).getByRole("listitem")).toHaveText([
    /Refused/,
    /639 tokens/,
  ]);
  await inspect(page, "cuts");
});
