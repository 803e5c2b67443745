"use client";

import { ShieldCheck } from "lucide-react";
import { type ReactNode, use } from "react";
import { StepCard } from "@/components/runs/step-card";
import { ArrivalsContext } from "@/components/shell/live";
import { EmptyCard, Section, TextLink } from "@/components/ui";
import type { StepInRun } from "@/lib/insight/views";
import type { Actor } from "@/lib/team/auth";

interface QueueProps {
  waiting: StepInRun[];
  /** The newest approval that the page knows of, decided or not. */
  newestId: number;
  actor: Actor;
}

/** Drawn in the browser, so that a request which was sent ahead of the page has its whole card at once. */
export function Queue({ waiting, newestId, actor }: QueueProps): ReactNode {
  const arrivals = use(ArrivalsContext).filter(({ step }) => (step.approval?.id ?? 0) > newestId);
  const isReplaced = ({ step }: StepInRun): boolean =>
    arrivals.some((it) => it.step.id === step.id);
  const all = [...waiting.filter((it) => !isReplaced(it)), ...arrivals];
  if (all.length === 0) {
    return (
      <EmptyCard icon={ShieldCheck} title="Nothing is waiting">
        A command that needs a person appears here at once. To see one,{" "}
        <TextLink href="/new">start a run</TextLink>.
      </EmptyCard>
    );
  }
  return (
    <Section title={`${all.length} waiting, oldest first`}>
      {all.map(({ run, step }, place) => (
        // Keyed by the request, so that one asked anew loses the keyboard's cursor.
        <div
          key={step.approval?.id}
          data-request
          tabIndex={-1}
          className="scroll-mt-4 rounded-lg outline-offset-2 outline-accent focus-within:outline-2"
        >
          <StepCard {...{ place, run, step, actor }} context={<Origin run={run} />} />
        </div>
      ))}
    </Section>
  );
}

function Origin({ run }: Pick<StepInRun, "run">): ReactNode {
  return (
    <>
      <TextLink href={`/runs/${run.id}`}>Run {run.id}</TextLink> {describeOrigin(run)}
    </>
  );
}

function describeOrigin(run: StepInRun["run"]): string {
  const { kind, title, host, requester, hookCall, keyName, sentBy } = run;
  if (hookCall) return `from ${hookCall.client} on ${hookCall.machine}, sent by ${requester.name}`;
  if (kind === "task") return `on ${host.name}: ${requester.name} asked for “${title}”`;
  return `on ${host.name}, ${(keyName ?? sentBy) ? "sent" : "typed"} by ${requester.name}`;
}
