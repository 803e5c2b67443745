// The webhook's own certificates. They lie in the data folder, which replicas share.
import { X509Certificate } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { generate } from "selfsigned";
import { z } from "zod";
import { DAY_MS, HOUR_MS, MINUTE_MS, tryJson } from "@/lib/base";

const LIFE_MS = 90 * DAY_MS;
const RENEWED_AFTER_MS = 60 * DAY_MS;
/** Every API server has long heard of a new certificate by then. */
const SERVED_AFTER_MS = 10 * MINUTE_MS;

const certificate = z.object({ cert: z.string(), key: z.string(), madeAt: z.number() });
export type Certificate = z.output<typeof certificate>;
/** Newest first. The API server trusts them all, so it never meets one that it does not know. */
export type Certificates = [Certificate, ...Certificate[]];

/** Makes a new one where there is none that will last. A file that cannot be read holds none. */
export async function renewCertificates(
  dataDir: string,
  hostName: string,
  now: number = Date.now(),
): Promise<Certificates> {
  const file = join(dataDir, "cluster", "certificates.json");
  const stored = z
    .array(certificate)
    .safeParse(tryJson(await readFile(file, "utf8").catch(() => ""))).data;
  const valid = (stored ?? []).filter(
    ({ cert, madeAt }) => now < madeAt + LIFE_MS && new X509Certificate(cert).checkHost(hostName),
  );
  const [newest, ...older] = valid;
  if (newest && now < newest.madeAt + RENEWED_AFTER_MS) return [newest, ...older];

  const renewed: Certificates = [await make(hostName, now), ...valid];
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(`${file}.new`, JSON.stringify(renewed), { mode: 0o600 });
  await rename(`${file}.new`, file);
  return renewed;
}

export function certificateToServe(
  [newest, previous]: Certificates,
  now: number = Date.now(),
): Certificate {
  return previous && now < newest.madeAt + SERVED_AFTER_MS ? previous : newest;
}

async function make(hostName: string, madeAt: number): Promise<Certificate> {
  const { cert, private: key } = await generate(
    [{ name: "commonName", value: `belay ${madeAt}` }],
    {
      keyType: "ec",
      algorithm: "sha256",
      // The API server's clock may be behind.
      notBeforeDate: new Date(madeAt - HOUR_MS),
      notAfterDate: new Date(madeAt + LIFE_MS),
      extensions: [
        { name: "extKeyUsage", serverAuth: true },
        { name: "subjectAltName", altNames: [{ type: 2, value: hostName }] },
      ],
    },
  );
  return { cert, key, madeAt };
}
