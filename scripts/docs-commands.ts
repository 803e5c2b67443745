// The reference of commands and options, from their definitions in commander.
import type { Command, Option } from "commander";
import { program } from "@/lib/edges/cli";

const INTRODUCTION = `# Commands

In a clone, \`belay\` is \`bin/belay.mjs\`. Wrong usage, or a failure to start, exits 2.
[Shared options](#shared-options) are explained once, at the end.`;

export function describeCommands(): string {
  const commands = runnableBelow(program);
  const lines = commands.flatMap(({ options }) => options.map(describeOption));
  const shared = new Set(lines.filter((line, at) => lines.indexOf(line) !== at));
  return [
    INTRODUCTION,
    ...commands.map((command) => describeCommand(command, shared)),
    "## Shared options",
    [...shared].sort().join("\n"),
  ].join("\n\n");
}

/** Leaves out hidden commands, and those that only hold others. */
function runnableBelow(parent: Command): Command[] {
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => command.name() !== "help")
    .flatMap((command) => {
      const isGroup = command.commands.length > 0 && command.registeredArguments.length === 0;
      return [...(isGroup ? [] : [command]), ...runnableBelow(command)];
    });
}

function describeCommand(command: Command, shared: Set<string>): string {
  const args = command.registeredArguments.map((it) => {
    const name = it.name().toUpperCase() + (it.variadic ? "…" : "");
    return { usage: it.required ? name : `[${name}]`, about: it.description };
  });
  const isShared = (option: Option): boolean => shared.has(describeOption(option));
  const takes = command.options.filter(isShared).map(({ long }) => `\`${long}\``);
  return [
    `## ${[pathOf(command), ...args.map(({ usage }) => usage)].join(" ")}`,
    command.description().replace(/^./, (first) => first.toUpperCase()) +
      (takes.length > 0 ? `. Takes ${takes.join(", ")}.` : "."),
    [
      ...args.filter(({ about }) => about).map(({ usage, about }) => `- \`${usage}\`: ${about}`),
      ...command.options.filter((it) => !isShared(it)).map(describeOption),
    ].join("\n"),
  ].join("\n\n");
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

function describeOption({ flags, description, mandatory, defaultValue }: Option): string {
  const usual = defaultValue === undefined ? "" : ` (default: ${defaultValue})`;
  return `- \`${flags}\`: ${description}${mandatory ? " (required)" : usual}`;
}
