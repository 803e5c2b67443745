import type { RuleSet } from "@/lib/rules/types";
import { maskCommand, maskText } from "@/lib/secrets/mask";

/** The rules as a prompt or a page may hold them. */
export function maskRules(rules: RuleSet): RuleSet {
  // Masked as a whole, since a private key spans lines. Masking keeps the line numbers.
  const text = maskText(rules.text);
  const lines = text.split("\n");
  const sections = rules.sections.map((section) => ({
    ...section,
    title: maskText(section.title),
    text: lines.slice(section.startLine - 1, section.endLine).join("\n"),
    recipes: section.recipes.map((recipe) => ({
      ...recipe,
      title: maskText(recipe.title),
      command: maskCommand(recipe.command).masked,
    })),
  }));
  return { ...rules, text, sections };
}
