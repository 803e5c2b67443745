// The operations of an agent's tools other than its shell.
import type { Constraint } from "@/lib/engine/rules";
import {
  type Disk,
  type Effect,
  type Entry,
  followCommand,
  HOLE,
  parentOf,
  quote,
} from "@/lib/engine/shell";
import { addOtherNames } from "./aliases/hard-links";
import type { Assessment } from "./assessment";
import { sameWord } from "./call-patterns";
import { reveal } from "./characters";
import { checkOperation } from "./check";
import type { Operation } from "./operation";
import type { Policy } from "./policy";
import type { Setting } from "./scene";

/** Every path is absolute. */
export type FileUse =
  | { does: "read" | "search" | "write" | "empty" | "delete"; path: string }
  | { does: "move"; path: string; to: string };

/**
 * A tool that reads or edits files. It is followed as the plainest shell command that does the same,
 * so links, devices and secrets count alike. `input` is all that it was given, which an approval binds.
 */
export function checkFileTool(
  uses: FileUse[],
  input: string,
  setting: Setting,
): Promise<Assessment> {
  const { workspace } = setting.policy;
  // The client makes the change itself, so there is no command to fence.
  const policy: Policy = {
    ...setting.policy,
    workspace: workspace && { ...workspace, fence: "cannot" },
  };
  return checkOperation(fileTool(uses, input), { ...setting, policy });
}

function fileTool(uses: FileUse[], input: string): Operation {
  return {
    async predict(scene, pass) {
      const lines: string[] = [];
      const searches: Effect[] = [];
      for (const use of uses) {
        const { path, node } = await scene.disk.resolve(use.path, true);
        if (use.does === "search" && node?.type === "folder")
          searches.push({ kind: "read", path, depth: "tree" });
        else lines.push(...(await makeFolderFor(use, scene.disk)), asCommand(use, node));
      }
      const [start, disk] = [scene.start ?? HOLE, scene.ownDisk.afresh()];
      const trace = await followCommand(lines.join("\n"), start, disk, {
        pass,
        isRunByBelay: true,
      });
      await addOtherNames(trace, scene);
      // No program runs, so no statement about `cat` or `rm` is about this.
      const effects = trace.effects.map((it) => ({ ...it, by: undefined }));
      const inputs = new Map([["input", input]]);
      return { effects: [...effects, ...searches], moves: trace.moves, inputs };
    },
  };
}

async function makeFolderFor(use: FileUse, disk: Disk): Promise<string[]> {
  if (use.does !== "write" && use.does !== "empty" && use.does !== "move") return [];
  const folder = parentOf(use.does === "move" ? use.to : use.path);
  return (await disk.resolve(folder, true)).node ? [] : [`mkdir -p ${quote(folder)}`];
}

function asCommand(use: FileUse, file: Entry | undefined): string {
  const path = quote(use.path);
  switch (use.does) {
    case "read":
    case "search":
      return `cat ${path}`;
    case "write":
      return `echo text > ${path}`;
    case "empty":
      return file?.bytes ? `: > ${path}` : `touch ${path}`;
    case "delete":
      return `rm ${path}`;
    case "move":
      return `mv ${path} ${quote(use.to)}`;
  }
}

/**
 * A call of an MCP server's tool, which statements name as the command `mcp SERVER TOOL`. Belay cannot
 * tell what it does. It leaves a server to the client until a permission names one of its tools.
 */
export async function checkMcpCall(
  { server, name, input }: { server: string | null; name: string; input: string },
  { policy, ...setting }: Setting,
): Promise<Assessment> {
  const whole = `${server}_${name}`;
  // Some clients join the two names with an underscore, which either may hold as well.
  const splits = [...whole.matchAll(/_/g)].map(({ index }) => [
    whole.slice(0, index),
    whole.slice(index + 1),
  ]);
  const spellings = [[`mcp__${server}__${name}`], ...splits.map((it) => ["mcp", ...it])];
  const by = { program: "mcp", args: [server ?? HOLE, name], spellings };
  const command = `mcp ${server ?? "?"} ${name}`;
  const isListed = policy.constraints.some((it) => {
    const [program, named = ""] = it.kind === "allow_run" ? it.command.split(" ") : [];
    return program === "mcp" && (server === null || sameWord(named, server));
  });
  const leftToClient: Constraint = { kind: "allow_run", command, file: "", line: 0 };
  const constraints = isListed ? policy.constraints : [...policy.constraints, leftToClient];
  const why = `Belay cannot tell what an MCP tool does, and no rule allows "${command}".`;
  const effects: Effect[] = [{ kind: "unknown", why, by }];
  const inputs = new Map([["input", input]]);
  const assessment = await checkOperation(
    { predict: async () => ({ effects, invocations: [by], command, inputs }) },
    { ...setting, policy: { ...policy, constraints, workspace: undefined } },
  );
  return {
    ...assessment,
    summary: reveal(`Calls the MCP tool ${name}${server ? ` of ${server}` : ""}`),
    reasons: assessment.reasons.filter(({ line }) => line !== leftToClient.line),
  };
}
