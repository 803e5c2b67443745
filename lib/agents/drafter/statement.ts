import { stringify } from "yaml";
import { z } from "zod";
import type { ChatMessage, ChatModel } from "@/lib/platform/models";
import { ask } from "./ask";

const target = z.string().min(1).max(120);
const amount = z.int().min(1).max(100_000);

/** No permission is among these, so a model can only ever propose to tighten. */
const answerSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["forbid", "confirm"]), command: target }),
  z.object({ kind: z.literal("protect"), path: target }),
  z.object({ kind: z.enum(["protect_service", "protect_table"]), name: target }),
  z.object({ kind: z.literal("keep_days"), path: target, days: amount }),
  z.object({ kind: z.literal("keep_count"), path: target, count: amount }),
  z.object({ kind: z.literal("limit"), path: target, megabytes: amount }),
  z.object({ kind: z.literal("none") }),
]);
type Answer = z.infer<typeof answerSchema>;

const INSTRUCTIONS = `You turn one rule for a server into one statement that a program can check. Answer in JSON.
forbid: a shell command is never run. confirm: it needs a person's approval.
protect: nothing in a path changes. protect_service, protect_table: the same for a service or table.
keep_days, keep_count: files in a path are kept. limit: one command deletes at most this much.
none: the rule is none of these.`;

/** A small model learns the shape from these better than from any description. */
const EXAMPLES: [string, Answer][] = [
  ["Hands off /srv/mail.", { kind: "protect", path: "/srv/mail" }],
  ["Reports should be short.", { kind: "none" }],
  ["Rebooting is the owner's call.", { kind: "confirm", command: "reboot" }],
  ["Audit needs a month of /var/audit.", { kind: "keep_days", path: "/var/audit", days: 31 }],
  ["We lost a volume to docker system prune.", { kind: "forbid", command: "docker system prune" }],
];

/** The model's reading of a rule as one `belay` list item, or undefined if it sees none. */
export async function draftStatement(model: ChatModel, rule: string): Promise<string | undefined> {
  const messages: ChatMessage[] = [
    { role: "system", content: INSTRUCTIONS },
    ...EXAMPLES.flatMap(([text, answer]): ChatMessage[] => [
      { role: "user", content: text },
      { role: "assistant", content: JSON.stringify(answer) },
    ]),
    { role: "user", content: rule },
  ];
  const fields = fieldsOf(await ask(model, messages, answerSchema));
  return fields && stringify([fields], { lineWidth: 0, blockQuote: false }).trimEnd();
}

function fieldsOf(answer: Answer): Record<string, string | number> | undefined {
  switch (answer.kind) {
    case "forbid":
    case "confirm":
      return { [answer.kind]: answer.command };
    case "protect":
      return { protect: answer.path };
    case "protect_service":
    case "protect_table":
      return { [answer.kind]: answer.name };
    case "keep_days":
      return { keep: answer.path, newer_than: `${answer.days}d` };
    case "keep_count":
      return { keep: answer.path, at_least: answer.count };
    case "limit":
      return { limit: answer.path, max_delete: `${answer.megabytes}MB` };
    case "none":
      return undefined;
  }
}
