"use client";

import type { ReactNode } from "react";
import { installModelAction, lookForModelAction } from "@/app/actions/settings";
import { useLiveValue } from "@/components/shell/use-live-value";
import { ActionButton, Notice, TextLink } from "@/components/ui";
import { formatBytes } from "@/lib/base";
import type { ModelStatus } from "@/lib/platform/models";
import { type Actor, hasRole } from "@/lib/team/auth";

interface ModelNoticeProps {
  initial: ModelStatus;
  actor: Actor;
  /** Shows nothing while a model is ready, unless it is a weak one. */
  quiet?: boolean;
}

export function ModelNotice({ initial, actor, quiet }: ModelNoticeProps): ReactNode {
  const status = useLiveValue("/api/internal/model", initial);
  const install = hasRole(actor, "admin") && (
    <ActionButton action={installModelAction} variant="primary" label="Install" />
  );
  const lookAgain = hasRole(actor, "approver") && (
    <ActionButton action={lookForModelAction} label="Look again" />
  );

  const offer = (mayInstall: boolean): ReactNode => (
    <>
      {lookAgain}
      {mayInstall && install}
    </>
  );
  switch (status.state) {
    case "starting":
      return <Notice tone="neutral" title="Looking for Ollama and the model" />;
    case "off":
      return (
        <Notice tone="neutral" title="No model, so tasks cannot be planned">
          Typed commands work. To plan tasks, start Belay without <code>--no-model</code>.
        </Notice>
      );
    case "needs_consent":
      return (
        <Notice tone="active" title={status.problem} actions={offer(true)}>
          {status.offer} {!install && "An admin can start this. "}Typed commands work meanwhile.{" "}
          {install && quiet && (
            <TextLink href="/settings/models">Use a hosted model instead</TextLink>
          )}
        </Notice>
      );
    case "installing":
      return (
        <Notice tone="active" title={status.step}>
          <Progress done={status.doneBytes} total={status.totalBytes} />
        </Notice>
      );
    case "failed":
      return (
        <Notice tone="bad" title={status.problem} actions={offer(status.canInstall)}>
          {status.remedy} Typed commands work meanwhile.
        </Notice>
      );
    case "ready":
      if (quiet && !status.weak) return null;
      return (
        <Notice
          tone={quiet || !status.ollamaVersion ? "neutral" : "good"}
          title={`Planning with ${status.model}`}
        >
          {!quiet && describePlace(status)}
          {status.weak &&
            "This is a weak model, so expect poor plans. The guard does not rely on it."}
        </Notice>
      );
  }
}

function describePlace({ url, ollamaVersion }: Extract<ModelStatus, { state: "ready" }>): string {
  return ollamaVersion
    ? `Ollama ${ollamaVersion} at ${url}. `
    : `It is hosted at ${url}. Heat maps, the gateway and embeddings work only with Ollama.`;
}

function Progress({ done = 0, total }: { done?: number; total?: number }): ReactNode {
  if (!total) return "Typed commands work meanwhile.";
  return (
    <>
      <div
        role="progressbar"
        aria-label="Download"
        aria-valuemax={total}
        aria-valuenow={done}
        className="my-1.5 h-1.5 overflow-hidden rounded-full bg-accent/15"
      >
        <div className="h-full bg-accent" style={{ width: `${(done / total) * 100}%` }} />
      </div>
      <span className="tabular-nums">
        {formatBytes(done)} of {formatBytes(total)}. Typed commands work meanwhile.
      </span>
    </>
  );
}
