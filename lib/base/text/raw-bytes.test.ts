import fc from "fast-check";
import { expect, test } from "vitest";
import { NameDecoder, nameFromBytes, onDisk } from "./raw-bytes";

const piece = fc.oneof(
  fc.uint8Array({ maxLength: 3 }),
  fc.constantFrom("é", "日", "😀", "\ufffd", "\u{10fee9}", "/").map((it) => Buffer.from(it)),
);

test("any bytes come back from their name, however a stream of them is cut", () => {
  const property = fc.property(fc.array(piece), fc.integer({ min: 1, max: 5 }), (pieces, size) => {
    const bytes = Buffer.concat(pieces);
    const name = nameFromBytes(bytes);
    expect(Buffer.from(onDisk(name))).toEqual(bytes);
    const decoder = new NameDecoder();
    let streamed = "";
    for (let at = 0; at < bytes.length; at += size)
      streamed += decoder.write(bytes.subarray(at, at + size));
    expect(streamed + decoder.end()).toBe(name);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the valid part of a name stays readable", () => {
  expect(nameFromBytes(Buffer.from([...Buffer.from("café"), 0xff]))).toBe("café\u{10feff}");
});
