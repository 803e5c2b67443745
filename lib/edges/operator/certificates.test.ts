import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS } from "@/lib/base";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { certificateToServe, renewCertificates } from "./certificates";

test("a certificate is renewed long before it ends, and served only after it has been trusted", async () => {
  const [folder, start] = [scratchFolder(), Date.now()];
  const after = (ms, name = "belay.belay.svc") => renewCertificates(folder, name, start + ms);
  const [first] = await after(0);
  expect(await after(59 * DAY_MS)).toEqual([first]);

  const both = await after(61 * DAY_MS);
  expect(both).toEqual([expect.not.objectContaining({ cert: first.cert }), first]);
  expect(Date.parse(new X509Certificate(first.cert).validTo)).toBeGreaterThan(start + 89 * DAY_MS);
  expect(certificateToServe(both, start + 61 * DAY_MS)).toBe(both[1]);
  expect(certificateToServe(both, start + 61 * DAY_MS + HOUR_MS)).toBe(both[0]);
  expect(await after(91 * DAY_MS)).toEqual([both[0]]);

  const [moved, ...others] = await after(91 * DAY_MS, "belay.ops.svc");
  expect([new X509Certificate(moved.cert).subjectAltName, others]).toEqual([
    "DNS:belay.ops.svc",
    [],
  ]);
});
