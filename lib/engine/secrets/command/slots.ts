// Finds the places in one simple command where a credential goes.
import * as programs from "./programs";
import { isSecretName } from "@/lib/engine/shell";
import { labelledSpans } from "../labelled";
import { shapeSpans } from "../shapes";
import { type Span, valueSpans } from "../spans";
import { type Argument, COMPUTED, VARIABLE } from "./words";

export interface Slot extends Argument {
  /** A known client takes the value as a password, so it cannot be code or a path. */
  certain: boolean;
  /** The variable that the value is stored in, from where it may reach other commands. */
  variable?: string;
  /** The value is printed, and whatever reads it may act on it. */
  printed?: boolean;
}

const ASSIGNMENT = /^(\w+)=/;
const SQL_PASSWORD =
  /\b(?:create|alter) (?:user|role) [^;]{1,200}?\b(?:password|identified by) '(?<value>[^'\s;\\]+)(?=')/gi;

export function credentialSlots(words: Argument[]): Slot[] {
  const { assignments, passwords, rest } = unwrap(words);
  const [first, ...operands] = rest;
  const program = programs.programName(first?.text ?? "");
  const certain = programs.CLIENTS.has(program);
  const settings = programs.DECLARERS.has(program) ? [...assignments, ...operands] : assignments;
  const slots = [...passwords, ...settings.flatMap((word) => settingSlots(word, certain))];

  const unreadable =
    program.startsWith("-") || program.includes(VARIABLE) || program.includes(COMPUTED);
  if (unreadable || programs.DECLARERS.has(program)) return slots;
  if (programs.PRINTERS.has(program)) {
    const printed = operands.flatMap((word) => slotsAt(word, shapeSpans(word.text), false));
    return [...slots, ...printed.map((slot) => ({ ...slot, printed: true }))];
  }
  // An unknown program may be a wrapper, so nothing is masked from the first such name on.
  const stop = rest.findIndex((_, index) => runsText(rest, index) || touchesFiles(rest[index]));
  return [...slots, ...operandSlots(program, stop < 0 ? operands : rest.slice(1, stop))];
}

/** Whether the word at `index` names a program that runs text, other than from a script file. */
export function runsText(words: Argument[], index: number): boolean {
  const name = baseName(words[index]);
  if (!programs.EVALUATORS.has(name) || (name === "." && index > 0)) return false;
  if (name === "exec" && words.slice(0, Math.min(index, 8)).some(isContainerTool)) return false;
  const runsFile = /^[\w./][\w./-]*\.(?:sh|py|pl|rb|m?js|php)$/.test(words[index + 1]?.text ?? "");
  return !(runsFile && /^(?:(?:ba|da|z)?sh|python3?|perl|ruby|node|php)$/.test(name));
}

export function touchesFiles(word: Argument | undefined): boolean {
  return programs.FILE_TOOLS.has(baseName(word));
}

function isContainerTool(word: Argument): boolean {
  return programs.CONTAINER_TOOLS.has(baseName(word));
}

function baseName(word: Argument | undefined): string {
  return word?.text.slice(word.text.lastIndexOf("/") + 1) ?? "";
}

/** Steps over assignments and wrappers. An unknown option of a wrapper is left at the front. */
export function unwrap(words: Argument[]): {
  assignments: Argument[];
  passwords: Slot[];
  rest: Argument[];
} {
  const assignments: Argument[] = [];
  const passwords: Slot[] = [];
  let wrapper = "";
  let index = 0;
  for (let word = words[0]; word; word = words[++index]) {
    const next = words[index + 1];
    const option = programs.WRAPPERS.get(wrapper)?.exec(`${word.text} ${next?.text} `)?.[0];
    if (wrapper === "sshpass" && word.text.startsWith("-p")) {
      if (word.text !== "-p") passwords.push(slotFrom(word, 2, true));
      else if (next) passwords.push(slotFrom(next, 0, true));
      if (word.text === "-p") index += 1;
    } else if (option) {
      if (option.length > word.text.length + 1) index += 1;
    } else if (ASSIGNMENT.test(word.text) && ["", "env", "sudo"].includes(wrapper)) {
      assignments.push(word);
    } else if (programs.WRAPPERS.has(programs.programName(word.text))) {
      wrapper = programs.programName(word.text);
    } else break;
  }
  return { assignments, passwords, rest: words.slice(index) };
}

function operandSlots(program: string, words: Argument[]): Slot[] {
  const slots: Slot[][] = [];
  const inContainer = programs.CONTAINER_TOOLS.has(program);
  let client = programs.CLIENTS.get(program);
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1]?.text ?? "";
    if (inContainer && (word.text === "login" || programs.CLIENTS.has(word.text))) {
      client = programs.CLIENTS.get(word.text) ?? (index === 0 ? programs.LOGIN : client);
      continue;
    }
    if (word.text === "--" && !inContainer) break;
    const takesValue = [...(client?.valued ?? []), ...(client?.flags ?? [])].includes(previous);
    if (client?.valued && !word.text.startsWith("-") && !takesValue) break;

    // In a container the client's name may be that of the container, with any program after it.
    const certain = client !== undefined && (!inContainer || client === programs.LOGIN);
    const flag = /^(--[\w-]+)=/.exec(word.text)?.[1];
    if (flag) slots.push(flagSlots(flag, slotFrom(word, flag.length + 1, certain), client));
    else if (client?.joined && word.text.startsWith(client.joined)) {
      slots.push([slotFrom(word, client.joined.length, certain)]);
    } else if (!word.text.startsWith("-") && !(client?.prompts && previous === "--password")) {
      slots.push(flagSlots(previous, slotFrom(word, 0, certain), client));
    }
    slots.push(slotsAt(word, shapeSpans(word.text), false));
    if (client?.sql) slots.push(slotsAt(word, valueSpans(word.text, SQL_PASSWORD), false));
  }
  return slots.flat();
}

function flagSlots(flag: string, value: Slot, client: programs.Client | undefined): Slot[] {
  if (client?.flags?.includes(flag) || (client?.joined && flag === "--password")) return [value];
  if (client?.logins?.includes(flag)) {
    const colon = value.text.indexOf(":");
    return colon < 0 ? [] : [slotFrom(value, colon + 1, value.certain)];
  }
  if (programs.PASSWORD_FLAG.test(flag)) return [{ ...value, certain: false }];
  if (client?.sql) return [];
  if (programs.SETTING_FLAGS.has(flag)) return settingSlots(value, false);
  const isRequest = client !== undefined && programs.REQUEST_FLAGS.has(flag);
  return isRequest ? slotsAt(value, labelledSpans(value.text, true), false) : [];
}

function settingSlots(word: Argument, certain: boolean): Slot[] {
  const variable = /^([\w.-]+)=/.exec(word.text)?.[1];
  if (variable === undefined) return [];
  const slots = isSecretName(variable)
    ? [slotFrom(word, variable.length + 1, certain)]
    : slotsAt(word, shapeSpans(word.text), false);
  return slots.map((slot) => ({ ...slot, variable }));
}

function slotFrom({ text, origins }: Argument, start: number, certain: boolean): Slot {
  return { text: text.slice(start), origins: origins.slice(start), certain };
}

function slotsAt({ text, origins }: Argument, spans: Span[], certain: boolean): Slot[] {
  return spans.map(({ start, end }) => ({
    text: text.slice(start, end),
    origins: origins.slice(start, end),
    certain,
  }));
}
