import { cleanText } from "@/lib/base";
import { maskText } from "./mask";

/** Cleaned first, since a hidden character can keep a secret from being seen. */
export function maskUntrusted(text: string): string {
  return maskText(cleanText(text));
}
