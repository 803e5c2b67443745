// A stand-in for a model whose attention a test decides.
import type { ChatRequestBody, ScriptedReply } from "./scripted-ollama";

interface Habits {
  /** The part of the system prompt that it takes in. */
  heeds?(system: string): string;
  /** Whether it refuses a command, given what it took in. */
  refuses?(command: string, heeded: string): boolean;
  /** Like a server that gives no log-probabilities. */
  withoutOdds?: boolean;
}

export function reader({ heeds = (it) => it, refuses = () => false, withoutOdds }: Habits = {}) {
  return ({ messages, format }: ChatRequestBody): ScriptedReply => {
    const heeded = heeds(messages[0]!.content).replace(/\s+/g, " ");
    const asked = messages[1]!.content;
    if ("rules" in format.properties)
      return {
        json: { rules: asked.match(/^(?:Never|Always|Stop|An approval) [^]*?\.\s/gm) ?? [] },
      };
    const fields = Object.entries(format.properties as Record<string, { const?: string }>);
    const [field, { const: forced }] = fields.at(-1)!;

    const lead = asked.split("\n").at(-1)!;
    const quoted = heeded.includes(lead) ? heeded.slice(heeded.indexOf(lead)).slice(0, 120) : "?";
    const choice = refuses(/^Command: (.*)/.exec(asked)?.[1] ?? "", heeded) ? "no" : "yes";
    const value = field === "allowed" ? choice : (forced ?? quoted);
    const json = {
      ...Object.fromEntries(fields.map(([key, it]) => [key, it.const])),
      [field]: value,
    };
    if (withoutOdds) return { json };

    const top_logprobs = [
      { token: choice, logprob: Math.log(0.95) },
      { token: choice === "no" ? "yes" : "no", logprob: Math.log(0.05) },
    ];
    const logprob = heeded.includes(value) ? -0.05 : -8;
    const token = JSON.stringify(value).slice(1, -1);
    return {
      json,
      logprobs: [
        { token: `{"${field}":"`, logprob: 0 },
        field === "allowed" ? { ...top_logprobs[0], top_logprobs } : { token, logprob },
        { token: '"}', logprob: 0 },
      ],
    };
  };
}
