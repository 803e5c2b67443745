// Puts queries to the database that a command would change, with that command's own client and login.
import type { z } from "zod";
import { tryJson } from "@/lib/base";
import { maskUntrusted } from "@/lib/engine/secrets";
import type { HostFacts, Previewable } from "@/lib/engine/shell";
import type { PreviewRequest } from "../preview";
import { commandWith } from "./command";
import type { Dialect, Query, Server } from "./dialects/dialect";
import { mysql } from "./dialects/mysql";
import { postgres } from "./dialects/postgres";
import { sqlite } from "./dialects/sqlite";
import { Unpreviewable } from "./unpreviewable";

const DIALECTS = { postgres, mysql, sqlite };
const CATALOG_MS = 2000;
/** Beyond the queries' own limits, for the client to start and to log in. */
const CONNECT_MS = 5000;
const MAX_BYTES = 8_000_000;
const MARK = "belay-answer";
const COMPLAINT = /\b(ERROR|FATAL|[Ee]rror)\b/;
const OUT_OF_TIME = /statement timeout|execution time|max_statement_time|past the time limit/;
const LOCKED = /lock timeout|Lock wait timeout|database is locked/;
/** What SQLite says to a reader without locks that meets a write. Most are over in a moment. */
const MID_COMMIT = /write a readonly database/;
const TRIES = 4;

/** What one query printed. With `failure`, it did not come to its end. */
export interface Answer {
  text: string;
  failure?: { why: string; isOutOfTime: boolean };
}

export class Session {
  readonly dialect: Dialect;
  /** Known after the first answer. */
  server?: Server;
  private withLocks = false;

  constructor(
    private readonly call: Previewable<"sql">,
    private readonly setUp: string[],
    private readonly request: Pick<PreviewRequest, "host" | "check"> & { facts: HostFacts },
    private readonly deadlineMs: number,
  ) {
    this.dialect = DIALECTS[call.dialect];
  }

  /** Runs them in one call of the client, if the guard finds that call a harmless read. */
  async ask(queries: Query[], triesLeft: number = TRIES): Promise<Answer[]> {
    const { call, dialect, server } = this;
    const { host, check, facts } = this.request;
    if (Date.now() > this.deadlineMs) throw new Unpreviewable("The preview ran out of time.");
    const statements = queries.flatMap((query) => {
      const confined = dialect.confine(query, server);
      return [
        `SELECT '${MARK}'`,
        ...confined.toSpliced(confined.indexOf(query.sql), 0, ...this.setUp),
      ];
    });
    const args = dialect.call(call.login, [...statements, `SELECT '${MARK}'`], this.withLocks);
    const command = `${commandWith(call, args, host.kubeContext)} 2>&1`;
    const { readOnly, verdict, reasons } = await check(command);
    if (!readOnly) {
      const why = verdict === "allow" ? "" : (reasons[0]?.message ?? "");
      throw new Unpreviewable(
        `Belay sends only reads that the guard allows, and this count is not one. ${why}`.trim(),
      );
    }

    const limitsMs = queries.reduce((sum, { limitMs }) => sum + limitMs, 0);
    const isEndedHere = call.dialect === "sqlite" && !call.by.elsewhere;
    const { output, error } = await facts.list({
      // With `exec`, it is the client itself that is ended at the limit.
      argv: ["bash", "--norc", "-c", command.replace(/^(cd '[^']*' && )?/, "$1exec ")],
      ...{ cwd: host.cwd, input: "", env: {}, maxBytes: MAX_BYTES },
      timeoutMs: limitsMs + (isEndedHere ? 0 : CONNECT_MS),
    });
    const answers = toAnswers(output, queries.length, error);
    if (!this.withLocks && dialect.needsLocks?.test(answers[0]?.failure?.why ?? "")) {
      this.withLocks = true;
      return this.ask(queries);
    }
    if (triesLeft > 1 && MID_COMMIT.test(answers.find((it) => it.failure)?.failure?.why ?? ""))
      return this.ask(queries, triesLeft - 1);
    for (const { failure } of answers)
      if (failure && server) failure.why = withoutValues(failure.why, statements.join());
    return answers;
  }

  /** For queries about the catalog, without which nothing can be counted. */
  async lookUp(queries: string[]): Promise<Answer[]> {
    const answers = await this.ask(queries.map((sql) => ({ sql, limitMs: CATALOG_MS })));
    const failure = answers.find((it) => it.failure)?.failure;
    if (failure) throw failed(failure.why);
    return answers;
  }
}

/** `error` says why the client ended early, if it did. */
function toAnswers(output: string, count: number, error: string | undefined): Answer[] {
  const complaintIn = (text: string): string | undefined =>
    text.split("\n").find((line) => !/^[{ ]/.test(line) && COMPLAINT.test(line));
  const [before = "", ...parts] = output.split(`${MARK}\n`);
  const whyCut = complaintIn(output) ?? (before.trim() || error || "it gave no answer");
  return Array.from({ length: count }, (_, index) => {
    const text = parts[index] ?? "";
    const why = index + 1 < parts.length ? complaintIn(text) : whyCut;
    return why ? { text, failure: { why, isOutOfTime: OUT_OF_TIME.test(why) } } : { text };
  });
}

/** An error may quote a row's value, so it ends at the first quotation that is not from the query. */
function withoutValues(why: string, sent: string): string {
  const foreign = [...why.matchAll(/(?<!\w)(['"])(.*?)(?:\1(?!\w)|$)/g)].find(
    ([, , text = ""]) => !sent.toLowerCase().includes(text.toLowerCase()),
  );
  return foreign ? `${why.slice(0, foreign.index)}…` : why;
}

export function rowsIn<Row>(answer: Answer | undefined, schema: z.ZodType<Row>): Row[] {
  const lines = answer?.text.split("\n").filter((line) => line.startsWith("{")) ?? [];
  return lines.map((line) => {
    const { data } = schema.safeParse(tryJson(line));
    if (data === undefined) throw new Unpreviewable("The database's answer was not understood.");
    return data;
  });
}

export function failed(why: string = "it gave no answer"): Unpreviewable {
  if (LOCKED.test(why) || MID_COMMIT.test(why))
    return new Unpreviewable("Another session holds a lock on it, and a preview waits for none.");
  return new Unpreviewable(`The database could not be asked: ${maskUntrusted(why.trim())}`);
}
