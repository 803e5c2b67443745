// Holds a ban such as `DROP TABLE`, `FLUSHALL` or `dropDatabase` against what a database is given.
import { isKnown, type Query } from "@/lib/engine/shell";

export type Match = "yes" | "maybe" | "no";

const SQL_VERB =
  /^(drop|truncate|delete|update|insert|alter|create|replace|merge|grant|revoke|select|vacuum|reindex|cluster|copy|rename|lock|set|reset|purge|flush|kill|shutdown|pragma|attach|call|optimize)$/;
const REDIS_VERB =
  /^(flushall|flushdb|keys|del|unlink|shutdown|config|debug|replicaof|slaveof|eval)$/;
const MONGO_CALL = /^(db|rs|sh)\.|^\.\w+|\(.*\)$|^[a-z]+[A-Z]\w+$|^drop$/;
/** Where a statement can start inside another: in a `WITH`, a block, or an `EXPLAIN` that runs it. */
const START = String.raw`(?:^|[()] |\b(?:begin|then|else|loop|analy[sz]e|verbose) )`;
/** Between two of a ban's words: a modifier, a schema, or an earlier name in a list. */
const GAP = String.raw` (?:(?:if|not|exists|only|or|replace|temp|temporary|unlogged|foreign|unique|materialized|concurrently|low_priority|quick|ignore|table|\S+ [.,]) )*`;

/** `words` are those of a ban. */
export function meetsQuery(words: string[], { language, statements, unclear }: Query): Match {
  const wanted = tokensOf(words, language);
  if (wanted.length === 0) return "no";
  const steps = wanted.map((it) => it.replace(/[^\w*]/g, "\\$&").replaceAll("*", "\\S*"));
  const inOrder = new RegExp(steps.map((it) => `(?<!\\w)${it}(?!\\w)`).join("[^;]{0,500}?"), "i");
  const exact = exactly(steps, language);
  if (statements.some((it) => exact.test(it))) return "yes";

  // `ALTER TABLE DROP COLUMN` leaves out a name, and `DELETE FROM users` may meet a join.
  const isNear = (it: string): boolean =>
    (it.startsWith(`${wanted[0]} `) || it.startsWith("alter ")) && inOrder.test(it);
  if (language === "sql" && statements.some(isNear)) return "maybe";
  return unclear !== undefined && (!isKnown(unclear) || inOrder.test(unclear)) ? "maybe" : "no";
}

/** The ban's words as the tokens of a statement. None if it is not in that language. */
function tokensOf(words: string[], language: Query["language"]): string[] {
  const [name = ""] = words;
  const text = words.join(" ").toLowerCase();
  if (language === "mongo") {
    const isCall = words.length === 1 && MONGO_CALL.test(name);
    return isCall ? (text.replace(/\(.*?\)/g, "").match(/[\w*]+/g) ?? []) : [];
  }
  const verb = name.toLowerCase();
  if (language === "redis") {
    const isCommand = REDIS_VERB.test(verb) || (/^[A-Z]+$/.test(name) && !SQL_VERB.test(verb));
    return isCommand || name === "SET" ? text.split(" ") : [];
  }
  if (!SQL_VERB.test(verb) || words.some((word) => word.startsWith("-"))) return [];
  return (
    text.replace(/^truncate table\b/, "truncate").match(/[\p{L}\p{N}_*]+|(?<=\w)\.(?=\w)/gu) ?? []
  );
}

function exactly(steps: string[], language: Query["language"]): RegExp {
  if (language === "redis") return new RegExp(`^${steps.join(" ")}( |$)`);
  // `db.dropDatabase` also means `db.getSiblingDB("shop").dropDatabase()`.
  if (language === "mongo") return new RegExp(`(^| )${steps.join("( getsiblingdb)? ")}( |$)`);
  // Of the statements, only ALTER holds clauses that read like others: `DROP COLUMN`.
  const start = steps.length > 1 ? `(?:${START}|^alter .* )` : START;
  return new RegExp(`${start}${steps.join(GAP)}${steps.length > 1 ? "( |$)" : "( (?!\\()|$)"}`);
}
