import type { ReactNode } from "react";
import { Field, type Named, Options, Select } from "@/components/ui";
import type { Severity } from "@/lib/platform/db";
import { SEVERITIES } from "./looks";

interface IncidentFieldsProps {
  severity: Severity;
  hostId: number | null | undefined;
  hosts: Named[];
}

export function IncidentFields({ severity, hostId, hosts }: IncidentFieldsProps): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="Severity">
        <Select name="severity" defaultValue={severity}>
          <Options of={SEVERITIES} />
        </Select>
      </Field>
      <Field label="Host">
        <Select name="hostId" defaultValue={hostId ?? ""}>
          <Options of={[...hosts, { id: "", name: "None" }]} />
        </Select>
      </Field>
    </div>
  );
}
