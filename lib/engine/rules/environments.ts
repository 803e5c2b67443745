// `environment` names a set of places once, and `in` holds any other statement to it.
import type { BelayError } from "@/lib/base";
import { PLACE_KINDS } from "@/lib/engine/shell";
import { type Field, itemsOf, mistake, onPath } from "./fields";
import { offerInstead } from "./nearest";
import type { Constraint, Environment, Proof } from "./types";

const KEYS = PLACE_KINDS.map((kind) => `${kind}s`);
export const PROOF_KEY = "high_risk_needs";

export function compileEnvironment(subject: Field, fields: Field[]): Constraint {
  const proof = fields.find(({ key }) => key === PROOF_KEY);
  const details = fields.filter((it) => it !== proof);
  const [name = "", ...others] = environmentNames(subject);
  if (others.length > 0)
    throw mistake(subject, "an environment has one name. Start a new statement for the next.");
  if (details.length === 0)
    throw mistake(subject, `"${name}" holds nothing. Add ${KEYS.join(", ")} on the next lines.`);
  const places = details.flatMap((field): Environment["places"] => {
    const kind = PLACE_KINDS.find((it) => field.key === it || field.key === `${it}s`);
    if (!kind)
      throw mistake(
        field,
        `"${field.key}" does not go with "environment". ${offerInstead(field.key, [...KEYS, PROOF_KEY])}`,
      );
    return itemsOf(field).map((item) => {
      if (kind === "folder") return { kind, pattern: onPath(item).path };
      if (/[\s$]/.test(item.value) && kind !== "profile")
        throw mistake(
          field,
          `"${item.value}" is not one name. Put commas between names, and write each in full.`,
        );
      return { kind, pattern: kind === "host" ? item.value.toLowerCase() : item.value };
    });
  });
  const { file, line } = subject;
  return { kind: "environment", file, line, name, places, ...(proof && { proof: toProof(proof) }) };
}

function toProof(field: Field): Proof {
  if (/^(a )?passkey$/i.test(field.value)) return "passkey";
  if (/^(a )?(fresh )?sign[ _-]?in$/i.test(field.value)) return "sign-in";
  throw mistake(field, `"${field.value}" is not something to ask for. Write sign-in or passkey.`);
}

export function environmentNames(field: Field): string[] {
  const names = itemsOf(field).map(({ value }) => value.toLowerCase());
  const odd = names.find((it) => !/^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(it));
  if (odd !== undefined)
    throw mistake(
      field,
      `"${odd}" is not the name of an environment. Use letters, digits and dashes.`,
    );
  return [...new Set(names)].sort();
}

/** The statements that name an environment which no file defines, each with what is wrong. */
export function findStrayScopes(statements: Constraint[]): BelayError[] {
  const known = [
    ...new Set(statements.flatMap((it) => (it.kind === "environment" ? it.name : []))),
  ];
  return statements.flatMap((statement) => {
    const stray = statement.in?.find((name) => !known.includes(name));
    if (stray === undefined) return [];
    const fix =
      known.length > 0
        ? offerInstead(stray, known)
        : `Add "- environment: ${stray}" with its contexts or hosts.`;
    return mistake(statement, `there is no environment "${stray}". ${fix}`);
  });
}
