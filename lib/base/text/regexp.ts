/** `RegExp.escape`, which Node 20 lacks. Not for use inside a character class. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
