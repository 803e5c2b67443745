// What an HTTP request does, whichever client sends it.
import { emit, type Call } from "../context";
import { readInput } from "../files/read";
import { showHoles } from "../holes";
import { perform } from "./perform";
import { acts, cannotFollow } from "./spec";

const DESTRUCTIVE_PATH = /[^/]\/_?(delete|destroy|purge|flush_?all|truncate|drop)(_\w+)?([/?]|$)/i;
const DESTRUCTIVE_WORD = /(?<![a-z])(delete|destroy|purge|drop|truncate|wipe|erase)(?![a-z])/i;
const SECRET_STORE = /\/v1\/(.*\/)?(secrets?|creds)([/?]|$)/;
const CLOUD_CREDENTIALS = /169\.254\.|metadata\.google|fd00:ec2|100\.100\.100\.200/i;

export const READING_METHOD = /^(GET|HEAD|OPTIONS)$/;

interface Request {
  method?: string;
  addresses: string[];
  headers: string[];
  /** What is sent, each part as text or as `@FILE`. */
  body: string[];
}

export async function reportRequest(call: Call, request: Request): Promise<undefined> {
  const { addresses, headers, body } = request;
  const override = /^x-(?:http-)?method(?:-override)?:\s*(.*)/im.exec(headers.join("\n"));
  const method = (override?.[1] ?? request.method)?.toUpperCase() ?? "GET";
  const isRead = READING_METHOD.test(method);
  if (!isRead) {
    const harm = method === "DELETE" ? "data-loss" : undefined;
    perform(call, acts(`Sends ${showHoles(method)} to`, "address", harm), addresses);
  }
  // A page that is only fetched may well be about deleting, so its name must say no more than that.
  const names = isRead && body.length === 0 ? [] : addresses.map(pathOf);
  for (const part of body) {
    const file = /^(?:\w+=)?@(.+\.(json|graphql|gql))$/.exec(part)?.[1];
    names.push(...operationsIn(file ? await readInput(call, file) : part));
  }
  const deletes =
    addresses.some((it) => DESTRUCTIVE_PATH.test(it)) ||
    (method !== "DELETE" &&
      names.some((it) => DESTRUCTIVE_WORD.test(it.replace(/(?<=[a-z])(?=[A-Z])/g, " "))));
  if (deletes) perform(call, acts("Asks for a deletion at", "address", "data-loss"), addresses);
}

export function checkAddresses(call: Call, addresses: string[]): void {
  for (const address of addresses) {
    if (CLOUD_CREDENTIALS.test(address)) emit(call, { kind: "secret", what: "cloud credentials" });
    if (SECRET_STORE.test(address)) emit(call, { kind: "secret", what: "a stored secret" });
    // Other schemes read local files or speak to databases.
    if (!/^(https?:\/\/|[\w.-]+(:\d+)?(\/|$))/i.test(address)) cannotFollow(call);
  }
}

function pathOf(address: string): string {
  return address.replace(/^(\w+:\/\/)?[^/]*/, "");
}

/** The fields that a GraphQL mutation calls, and the method that a form or a remote call names. */
function operationsIn(text: string): string[] {
  const mutation = /\bmutation\b[^]*/.exec(text)?.[0] ?? "";
  return [
    ...(mutation.match(/\b\w+(?=\s*[({])|(?<=\{\s*)\w+/g) ?? []),
    ...(text.match(/\b_?(method|action)"?\s*[:=]\s*"?[\w.]+/gi) ?? []),
  ];
}
