// Gives a long result of `belay mcp` in pages, as a client would cut it.
import { randomBytes } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { BelayError } from "@/lib/base";

/** Claude Code cuts a result at 25,000 tokens, and no token is shorter than a byte. */
const PAGE_BYTES = 20_000;
const RESULTS_KEPT = 20;

/** It keeps the pages, as a result that was fetched again could have changed between two of them. */
export class Pager {
  private readonly results = new Map<string, string[]>();

  ofText(text: string): CallToolResult {
    if (fits(text)) return { content: [{ type: "text", text }] };
    const id = randomBytes(4).toString("hex");
    this.results.set(id, split(text));
    for (const old of [...this.results.keys()].slice(0, -RESULTS_KEPT)) this.results.delete(old);
    return this.read(`${id}-1`);
  }

  /** A page has no structured form, which a client would show in place of the text. */
  ofJson(answer: Record<string, unknown>): CallToolResult {
    const text = JSON.stringify(answer);
    return { ...this.ofText(text), ...(fits(text) && { structuredContent: answer }) };
  }

  read(cursor: string): CallToolResult {
    const [, id = "", digits] = /^(\w+)-(\d+)$/.exec(cursor) ?? [];
    const [pages = [], page] = [this.results.get(id), Number(digits)];
    const text = pages[page - 1];
    if (text === undefined) {
      const how = "Ask for the result again. For a command, call get_result, not run_command.";
      throw new BelayError("not_found", `This cursor is wrong or too old. ${how}`);
    }
    const next =
      page < pages.length
        ? `For the rest, call get_more with cursor "${id}-${page + 1}".`
        : "This is the end.";
    return {
      content: [
        { type: "text", text: `Page ${page} of ${pages.length}. ${next}` },
        { type: "text", text },
      ],
    };
  }
}

function fits(text: string): boolean {
  return Buffer.byteLength(text) <= PAGE_BYTES;
}

/** Never within a character. */
function split(text: string): string[] {
  const [encoder, room] = [new TextEncoder(), new Uint8Array(PAGE_BYTES)];
  const pages: string[] = [];
  for (let rest = text; rest;) {
    const { read } = encoder.encodeInto(rest, room);
    pages.push(rest.slice(0, read));
    rest = rest.slice(read);
  }
  return pages;
}
