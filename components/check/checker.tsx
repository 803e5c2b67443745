"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { checkAction } from "@/app/actions/check";
import { Basis } from "@/components/runs/basis";
import { Suggestion } from "@/components/runs/denial";
import { AffectedFiles, Reasons, RiskBadge, RiskFactors } from "@/components/runs/assessment";
import { VERDICT_LOOKS } from "@/components/runs/looks";
import {
  Badge,
  Card,
  CodeTextarea,
  Command,
  Field,
  Notice,
  Revealed,
  Select,
  useSettled,
} from "@/components/ui";
import type { StoredAssessment } from "@/lib/policy/assessment";

type HostChoice = { id: number; name: string; cwd: string; isRemote: boolean };

const TYPING_MS = 250;

export function Checker({ hosts }: { hosts: HostChoice[] }): ReactNode {
  const [host, setHost] = useState(hosts[0]);
  const [typed, setTyped] = useState("");
  const command = useSettled(typed.trim(), TYPING_MS);

  const { data, isError, isPlaceholderData } = useQuery({
    queryKey: ["check", host?.id, command],
    queryFn: async () => ({ command, ...(await checkAction({ hostId: host?.id, command })) }),
    enabled: command !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const isOutdated = isPlaceholderData || typed.trim() !== command;
  const error = isError ? "Belay did not answer. Check that it is running." : data?.error;

  return (
    <>
      <Card className="grid grid-cols-1 gap-3 p-4 md:grid-cols-[minmax(0,1fr)_12rem]">
        <Field label="Command">
          <CodeTextarea
            autoFocus
            placeholder="For example: find var/log -mtime -7 -delete"
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <Field label="Host">
          <Select onChange={(event) => setHost(hosts[event.target.selectedIndex])}>
            {hosts.map(({ id, name }) => (
              <option key={id}>{name}</option>
            ))}
          </Select>
        </Field>
      </Card>
      <div aria-live="polite" aria-busy={isOutdated} className={clsx(isOutdated && "opacity-50")}>
        {command && error && <Notice tone="bad" title={error} />}
        {command && !error && host && data?.answer && (
          <Answer command={data.command} assessment={data.answer} host={host} />
        )}
      </div>
    </>
  );
}

function Answer(props: {
  command: string;
  assessment: StoredAssessment;
  host: HostChoice;
}): ReactNode {
  const { command, assessment, host } = props;
  return (
    <Card role="article" className="space-y-3 p-4">
      <div className="flex flex-wrap items-start justify-between gap-2">
        <Revealed
          as="h2"
          className="text-base font-semibold wrap-anywhere"
          text={assessment.summary}
        />
        <div className="flex gap-1.5">
          {assessment.risk > 0 && <RiskBadge risk={assessment.risk} />}
          <Badge {...VERDICT_LOOKS[assessment.verdict]} />
        </div>
      </div>
      <Command text={command} />
      {!assessment.readOnly && <Basis assessment={assessment} />}
      {!host.isRemote && !assessment.exact && assessment.labels.includes("unknown") && (
        <p className="text-muted">
          This page rehearses nothing. A run rehearses such a program where it can, so its verdict
          may differ.
        </p>
      )}
      <ul className="space-y-1.5 empty:hidden">
        <Reasons reasons={assessment.reasons} hostId={host.id} />
      </ul>
      <div className="empty:hidden">
        <AffectedFiles assessment={assessment} cwd={host.cwd} />
        <RiskFactors assessment={assessment} />
      </div>
      {assessment.suggestion && (
        <Suggestion command={assessment.suggestion} hostId={host.id} mayAct />
      )}
    </Card>
  );
}
