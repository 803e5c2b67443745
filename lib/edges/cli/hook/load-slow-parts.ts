/** The quick build of the hook puts another file in this one's place. See scripts/quick. */
export function loadSlowParts(): Promise<typeof import("./slow-parts")> {
  return import("./slow-parts");
}
