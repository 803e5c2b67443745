import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";

it("holds a remote store's retention for a command that prunes it from another machine", async () => {
  const { check } = scratchServer({}, "```belay\n- keep: s3:store/shop\n  at_least: 3\n```\n");
  const prune = (count) => check(`ssh backup restic -r s3:store/shop forget --keep-last ${count}`);
  expect(await prune(1)).toMatchObject({ verdict: "deny", lines: [2] });
  expect((await prune(3)).verdict).toBe("ask");
});
