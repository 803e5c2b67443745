import { createInterface } from "node:readline/promises";
import { BelayError } from "@/lib/base";
import { reveal } from "@/lib/engine/guard";
import { type Glass, GLASS_MINUTES, glassPath } from "./glass";
import { readState, writeState } from "./state";

/** `belay break-glass ID`. */
export async function breakGlass(id: string): Promise<void> {
  if (!process.stdin.isTTY)
    throw new BelayError("forbidden", "Only a person can break the glass. Run this in a terminal.");
  const glass = readState<Glass>(glassPath(id));
  if (!glass)
    throw new BelayError(
      "not_found",
      `No refused call has the id ${id}. Copy it from the refusal.`,
    );

  console.log([glass.summary, `  ${glass.label}`, `  in ${glass.cwd}`].map(reveal).join("\n"));
  console.log(
    "This lets it run once with no approval. Your team is told as soon as Belay is back.",
  );
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const reason = (await terminal.question("Why can it not wait? ")).trim();
  terminal.close();
  if (reason === "")
    throw new BelayError("invalid", "A reason is required. The command is still refused.");
  if (!writeState(glassPath(id), { ...glass, broken: { atMs: Date.now(), reason } }))
    throw new BelayError("unavailable", `${glassPath(id)} cannot be written.`);
  console.log(`Have the agent make the same call again within ${GLASS_MINUTES} minutes.`);
}
