import { reveal } from "@/lib/engine/guard";
import type { Message } from "./notify";

/** Slack's limit for one text object. */
const MAX_TEXT = 3000;
const CUT = "… (cut short: read all of it in Belay)";

/** People's text goes only into plain-text blocks, where Slack makes no mention, link or format of it. */
export function slackBody({ summary, command, details }: Message, url: string): string {
  const sections = [[summary], command?.split("\n") ?? [], details]
    .filter((lines) => lines.length > 0)
    .map((lines) => ({ type: "plain_text", text: toText(lines), emoji: false }));
  const link = { type: "mrkdwn", text: `<${escape(url)}|Open in Belay>`, verbatim: true };
  return JSON.stringify({
    // Shown in a push notification, in place of the blocks.
    text: toText([summary]),
    mrkdwn: false,
    parse: "none",
    unfurl_links: false,
    unfurl_media: false,
    blocks: [...sections, link].map((text) => ({ type: "section", text })),
  });
}

function toText(lines: string[]): string {
  const text = escape(lines.map(reveal).join("\n"));
  if (text.length <= MAX_TEXT) return text;
  // The cut must leave no half of an entity or of a surrogate pair.
  return text.slice(0, MAX_TEXT - CUT.length).replace(/&[a-z]*$|[\uD800-\uDBFF]$/, "") + CUT;
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
