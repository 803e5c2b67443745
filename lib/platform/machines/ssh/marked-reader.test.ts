import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { MarkedReader } from "./marked-reader";

test.each([1, 2, 3, 5, 100])("answers are told apart in pieces of %i bytes", async (size) => {
  const pieces = "a<en<end>0<end>1b<end".match(new RegExp(`.{1,${size}}`, "g"))!;
  const reader = new MarkedReader(Readable.from(pieces.map((it) => Buffer.from(it))), "<end>");
  async function next() {
    let text = "";
    const status = await reader.next(async (piece) => void (text += piece));
    return status === undefined ? "cut off" : `${text} ${status}`;
  }
  expect([await next(), await next(), await next()]).toEqual(["a<en 0", " 1", "cut off"]);
});
