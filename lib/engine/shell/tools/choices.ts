import type { Target } from "../effects";
import { isKnown } from "../holes";
import type { Arguments } from "../options";
import type { Behaviour } from "./spec";

/** Whether a sparing switch is surely on: not `=false`, and not the value of an unlisted option. */
export function isOn({ options, strangers }: Arguments, name: string): boolean {
  const index = options.findLastIndex((option) => option.name === name);
  const [before, option] = [options[index - 1], options[index]];
  const mayBeValue = before && before.value === undefined && strangers.includes(before.name);
  const mayBeUndone = strangers.some((it) => !isKnown(it) || /^(--no-d|-=)/.test(it));
  const isTrue = /^(true|client|server)$/.test(option?.value ?? "true");
  return option !== undefined && isTrue && !mayBeValue && !mayBeUndone;
}

/** Takes the action back if the switch is on. */
export function dryRun(name: string): (args: Arguments) => Behaviour | undefined {
  return (args) => (isOn(args, name) ? { act: null } : undefined);
}

/** An option's values, for a tool whose other options are too many to list. */
export function valuesOf(words: string[], option: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [name = "", joined] = word.split(/=(.*)/s);
    return option.test(name) ? (joined ?? words[at + 1] ?? []) : [];
  });
}

/** With no name given, the command does not say which. */
export function named(kind: Target["kind"], names: (string | undefined)[]): Target[] {
  return (names.length > 0 ? names : [undefined]).map((name) => ({
    kind,
    name: name && isKnown(name) ? name : null,
  }));
}

export function every(...kinds: Target["kind"][]): Target[] {
  return kinds.map((kind) => ({ kind, name: "*" }));
}

/** A table whose keys each hold several names, separated by spaces. */
export function byName<Value>(table: Record<string, Value>): Map<string, Value> {
  const entries = Object.entries(table);
  return new Map(entries.flatMap(([names, it]) => names.split(" ").map((name) => [name, it])));
}
