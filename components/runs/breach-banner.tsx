"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { acknowledgeEmergencyAction } from "@/app/actions/incidents";
import { Notice, OneTapForm, Submit, TextLink } from "@/components/ui";
import type { Breach } from "@/lib/insight/views";

export function BreachBanner({ breach, mayAct }: { breach: Breach; mayAct: boolean }): ReactNode {
  const { emergencyId, runId, host } = breach;
  // That page lists it among the emergencies.
  if (usePathname() === "/overview") return null;
  const acknowledge = (
    <OneTapForm action={acknowledgeEmergencyAction} values={{ emergencyId }}>
      <Submit>Acknowledge</Submit>
    </OneTapForm>
  );
  return (
    <Notice tone="bad" title={`A command broke a rule on ${host}`} actions={mayAct && acknowledge}>
      Files that must stay were lost. <TextLink href={`/runs/${runId}`}>See run {runId}</TextLink>
    </Notice>
  );
}
