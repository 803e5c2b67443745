// Notes how a database client connects and what it is given, so that a preview can count there.
import type { Call } from "../../context";
import { type Arguments, optionNames } from "../../options";
import { notePreviewable } from "../../previewable";
import { chosenVariables } from "../../variables";
import type { SqlCall } from "./sql-subject";

export function noteSqlCall(call: Call, sql: Omit<SqlCall, "kind" | "hasLostVariable">): void {
  const own = call.scope.ownEnvironment();
  const hasLostVariable = chosenVariables(call).some(
    (name) => /^(PG|MYSQL_)/.test(name) && !(name in own) && call.elevated,
  );
  notePreviewable(call, { kind: "sql", ...sql, hasLostVariable });
}

/** The words of the options in `list`, such as `"-h|--host -p|--port"`, in their order. */
export function wordsOf({ options }: Arguments, list: string): string[] {
  const names = optionNames(list);
  return options
    .filter(({ name }) => names.includes(name))
    .flatMap(({ name, value }) => {
      if (value === "" && !name.startsWith("--")) return [name, value];
      return value === undefined ? name : `${name}${name.startsWith("--") ? "=" : ""}${value}`;
    });
}
