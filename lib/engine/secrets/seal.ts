import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { BelayError } from "@/lib/base";

const VERSION = "v1.";
const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts text for storage. The result is printable, and differs on every call. */
export function seal(text: string, secret: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, deriveKey(secret), nonce);
  const body = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
  return VERSION + Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64url");
}

export function unseal(sealed: string, secret: string): string {
  if (!sealed.startsWith(VERSION)) {
    throw new BelayError(
      "unavailable",
      "The stored command is damaged, or was encrypted by a newer Belay. Start the run again.",
    );
  }
  const key = deriveKey(secret);
  const bytes = Buffer.from(sealed.slice(VERSION.length), "base64url");
  const bodyStart = NONCE_BYTES + TAG_BYTES;
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, bodyStart));
    return Buffer.concat([decipher.update(bytes.subarray(bodyStart)), decipher.final()]).toString();
  } catch (cause) {
    throw new BelayError(
      "unavailable",
      "The stored command cannot be decrypted: it is damaged, or Belay's secret key has changed. Start the run again.",
      { cause },
    );
  }
}

/** The same secret signs sign-ins, so sealing gets a key of its own. */
function deriveKey(secret: string): Buffer {
  if (secret === "") {
    throw new BelayError("unavailable", "Belay's secret key is empty. Restore it from a backup.");
  }
  return Buffer.from(hkdfSync("sha256", secret, "", "belay seal v1", 32));
}
