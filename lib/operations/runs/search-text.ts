/**
 * The form in which text is stored for searching, and searched for. Prisma's `contains` treats
 * these three characters as wildcards and escapes, and ignores case on some databases only.
 */
export function toSearchText(text: string): string {
  return text.toLowerCase().replaceAll("%", "％").replaceAll("_", "＿").replaceAll("\\", "＼");
}
