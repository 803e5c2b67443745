import { sha256 } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { BINDING, isLeadIn, plain } from "../passages";
import type { Passage } from "../types";

/** Made from the example's words alone, so neither edits elsewhere nor masking change it. */
export function exampleKey({ text }: Passage): string {
  const words = plain(maskText(text)).trim();
  return sha256(words).slice(0, 16);
}

/** Whether it is paid for from the examples' share. "For example, never…" is a rule. */
export function isExample(passage: Passage): boolean {
  if (passage.kind !== "example") return false;
  return passage.form === "code" || !(isLeadIn(passage) || BINDING.test(plain(passage.text)));
}
