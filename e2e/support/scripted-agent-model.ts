// A model on loopback that asks for fixed shell commands and edits, in the agents' own APIs.
import { text } from "node:stream/consumers";
import { serveLoopback } from "@/lib/testing/loopback";

/** A shell command, or a file to write with the agent's own tool. */
type Step = string | { write: string };

const CONTENT = "junk\n";

function anthropic(
  id: string,
  command?: Step,
  [shell, writer, path] = ["Bash", "Write", "file_path"],
) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [name, input] =
    typeof command === "object"
      ? [writer, { [path]: command.write, content: CONTENT }]
      : [shell, { command, description: "Tidy the project" }];
  const [content_block, delta] = command
    ? [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "Done." },
      ];
  return [
    {
      type: "message_start",
      message: { id, role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: command ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

/** Its leading `cd` becomes the call's `workdir`, which the hook must go by. */
function openai(id: string, step?: Step) {
  const command = typeof step === "string" ? step : undefined;
  const patch = typeof step === "object" && {
    ...{ type: "custom_tool_call", call_id: id, name: "apply_patch" },
    input: `*** Begin Patch\n*** Add File: ${step.write}\n+${CONTENT}*** End Patch`,
  };
  const [, workdir, cmd] = /^(?:cd (\S+) && )?(.*)/s.exec(command ?? "") ?? [];
  const item = command
    ? {
        type: "function_call",
        call_id: id,
        name: "exec_command",
        arguments: JSON.stringify({ cmd, workdir }),
      }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: patch || item },
    { type: "response.completed", response: { id } },
  ];
}

function google(_: string, command?: Step) {
  const functionCall =
    typeof command === "object"
      ? { name: "write_file", args: { file_path: command.write, content: CONTENT } }
      : { name: "run_shell_command", args: { command } };
  const part = command ? { functionCall } : { text: "Done." };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

const APIS = [
  { path: /\/v1\/messages(\?|$)/, tool: '"Bash"', answer: anthropic },
  {
    path: /\/v1\/messages(\?|$)/,
    tool: '"bash"',
    answer: (id, step) => anthropic(id, step, ["bash", "write", "filePath"]),
  },
  { path: /\/responses$/, tool: '"exec_command"', answer: openai },
  { path: /:streamGenerateContent/, tool: '"run_shell_command"', answer: google },
];

export async function startAgentModel(commands: Step[]) {
  const requests: string[] = [];
  const server = await serveLoopback(async (request, response) => {
    const body = await text(request);
    const apis = APIS.filter(({ path }) => path.test(request.url ?? ""));
    const api = apis.find(({ tool }) => body.includes(`"name":${tool}`)) ?? apis[0];
    if (!api) return void response.writeHead(404).end("{}");
    // Agents also ask for titles and the like, with no shell on offer.
    const turn = body.includes(`"name":${api.tool}`) ? requests.push(body) : 0;
    response.setHeader("content-type", "text/event-stream");
    for (const event of api.answer(`call_${turn}`, commands[turn - 1])) {
      if ("type" in event) response.write(`event: ${event.type}\n`);
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  return { ...server, requests };
}
