import { expect, it } from "vitest";
import { parseEntries } from "./printed-entries";

it("rounds a 64-bit inode once, so that a file keeps its identity", () => {
  const inodes = Array.from({ length: 50 }, (_, index) => 2n ** 63n + BigInt(index) * 977n);
  const text = inodes.map((inode) => `f 1 2.0000000000 1 ${inode} /a\0\0`).join("");
  expect(parseEntries(text).map(({ inode }) => inode)).toEqual(inodes.map(Number));
});
