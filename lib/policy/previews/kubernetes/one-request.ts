// What one request to the API server changes. The server sends the object before and after, so nothing is asked.
import { cleanText } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { compareFields, shorten } from "./field-changes";
import type { TouchedObject } from "./objects";
import { type ClusterPreview, FIELDS_OF_ALL } from "./preview";

const TAKES_ALONG = "What it holds or owns is deleted with it, and is not listed here.";
const IN_THE_HEADING = /^(apiVersion|kind|metadata\.name(space)?)$/;
const HOLDS_NOTHING = /^(Pod|ConfigMap|Secret)$/;

export function previewRequest(
  context: string,
  object: Pick<TouchedObject, "kind" | "namespace" | "name" | "change">,
  { before, after }: { before?: object; after?: object },
): ClusterPreview {
  const mask = (text: string): string => maskText(cleanText(text));
  const { kind, change } = object;
  const all = after && compareFields(before ?? {}, after, { mask, withStatus: !!before });
  const fields = all?.filter(({ path }) => !IN_THE_HEADING.test(path));
  const shown = fields && {
    fields: fields.slice(0, FIELDS_OF_ALL).map(shorten),
    fieldCount: fields.length,
  };
  const notes = change === "delete" && !HOLDS_NOTHING.test(kind) ? [TAKES_ALONG] : [];
  return { context, objects: [{ ...object, ...shown }], count: 1, gaps: [], notes };
}
