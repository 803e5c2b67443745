import { expect, it } from "vitest";
import { MASK } from "@/lib/engine/secrets";
import { MAX_OUTPUT_BYTES, OutputCapture } from "./output";

function capture(text, chunkBytes, secrets = []) {
  const output = new OutputCapture(secrets);
  const bytes = Buffer.from(text);
  const views = [];
  for (let at = 0; at < bytes.length; at += chunkBytes) {
    output.write(bytes.subarray(at, at + chunkBytes));
    views.push(output.soFar());
  }
  return { ...output.end(), views };
}

it.each([1, 2, 3, 100])("gives plain text from chunks of %i bytes", (size) => {
  const text = "\x1b[1;31mé😀\x1b[0m\0\x07\r\n\x1b]0;title\x1b\\\x1b(B1%\r2%\t\u202eend";
  expect(capture(text, size).output).toBe("é😀\n1%\n2%\tend");
});

it("replaces bytes that are not UTF-8", () => {
  expect(capture([0x61, 0xff, 0x62, 0xc3], 1).output).toBe("a\uFFFDb\uFFFD");
});

it("never shows the start of a secret, even one broken up by colours", () => {
  const { output, views } = capture("one\nis hun\x1b[1mter2\ntwo\n", 1, ["hunter2"]);
  expect(output).toBe(`one\nis ${MASK}\ntwo\n`);
  expect(views).toContain("one\n");
  expect(views.join("")).not.toContain("h");
});

it("keeps output whole while it fits", () => {
  const text = "é".repeat(120_000);
  expect(capture(text, 65_537)).toMatchObject({ output: text, omittedBytes: 0 });
});

it("keeps the start and end, cuts between characters, and counts the rest", () => {
  const text = `start${"😀".repeat(200_000)}end`;
  const { output, omittedBytes } = capture(text, 65_537);
  expect(output).toMatch(/^start😀+\n\[… 544 kB left out …\]\n😀+end$/u);
  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(MAX_OUTPUT_BYTES);
  const kept = Buffer.byteLength(output.replace(/\n.*\n/, ""));
  expect(kept + omittedBytes).toBe(Buffer.byteLength(text));
});

it.each([" ", "\n"])("leaves no part of a secret at the cut, with %j between", (separator) => {
  const { output, omittedBytes } = capture(`QQQQZZZZQQ${separator}`.repeat(50_000), 65_537, [
    "QQQQZZZZQQ",
  ]);
  expect(omittedBytes).toBeGreaterThan(0);
  expect(output).not.toMatch(/[QZ]/);
});
