/** OpenCode has plugins and no hooks. This one hands each call to the hook, in Claude Code's form. */
export function openCodePlugin(argv: string[]): string {
  return `// Written by \`belay hook install opencode\`, which also updates it.
import { execFile } from "node:child_process";

const [program, ...args] = ${JSON.stringify(argv)};

export const Belay = async ({ directory }) => {
  const tell = (event, { tool, sessionID, callID }, fields) =>
    new Promise((resolve, reject) => {
      const call = { tool_name: tool, session_id: sessionID, tool_use_id: callID, cwd: directory };
      const done = (error, stdout, stderr) => (error ? reject(new Error(stderr || error.message)) : resolve(stdout));
      execFile(program, args, { maxBuffer: Infinity }, done)
        .stdin.on("error", () => {})
        .end(JSON.stringify({ hook_event_name: event, ...call, ...fields }));
    });
  return {
    // Throwing blocks the call, so any failure does.
    async "tool.execute.before"(call, { args: input }) {
      const answer = JSON.parse((await tell("before", call, { tool_input: input })) || "{}");
      if (answer.denial) throw new Error(answer.denial);
      Object.assign(input, answer.input);
    },
    async "tool.execute.after"(call, result) {
      const tool_response = { content: result.output ?? result.content, exit_code: result.metadata?.exit };
      await tell("after", call, { tool_input: call.args, tool_response }).catch(() => {});
    },
  };
};
`;
}
