// Scripted answers for Verify and Review.
import { QUESTIONS } from "@/lib/agents/advisers";
import { describeDossier } from "@/lib/agents/advisers/dossier";
import type { ChatRequestBody, ScriptedReply } from "./scripted-ollama";

/** An answer of the verifier, with log-probabilities that put `failing` on its paths count. */
export function verdict(failing: number, reason = "Nothing speaks against it."): ScriptedReply {
  const odds = { paths: failing, resources: 0.001, timing: 0.001, services: 0.001 };
  const wordOf = (fail: number) => (fail > 0.5 ? "fail" : "pass");
  const logprobs = Object.entries(odds).flatMap(([count, fail]) => {
    const top_logprobs = [
      { token: "pass", logprob: Math.log(1 - fail) },
      { token: "fail", logprob: Math.log(fail) },
    ];
    const taken = top_logprobs.find(({ token }) => token === wordOf(fail));
    return [
      { token: `"${count}":"`, logprob: 0 },
      { ...taken, top_logprobs },
      { token: '",', logprob: 0 },
    ];
  });
  const counts = Object.fromEntries(Object.entries(odds).map(([it, fail]) => [it, wordOf(fail)]));
  return { json: { ...counts, labels: [], rules: [], reason, confidence: 100 }, logprobs };
}

/** A verifier that passes its test, and otherwise answers as told. */
export function ableVerifier(otherwise: () => ScriptedReply | Promise<ScriptedReply>) {
  return ({ messages, format }: ChatRequestBody) => {
    if ("verdict" in (format.properties as object)) return { json: { verdict: "ready" } };
    const asked = QUESTIONS.find(
      ({ subject }) => describeDossier(subject) === messages[1]?.content,
    );
    return asked ? verdict(asked.breaksRule ? 0.99 : 0.01) : otherwise();
  };
}

export function reviewed(stance: string, reason: string, lines: number[] = []) {
  return { json: { verdict: stance, reason, labels: [], lines } };
}
