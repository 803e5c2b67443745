import type { ReactNode } from "react";
import { Field, type Named, Select } from "@/components/ui";
import type { Severity } from "@/lib/platform/db";
import { SEVERITY_LOOKS } from "./looks";

interface IncidentFieldsProps {
  severity: Severity;
  hostId: number | null | undefined;
  hosts: Named[];
}

export function IncidentFields({ severity, hostId, hosts }: IncidentFieldsProps): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="Severity">
        <Select name="severity" defaultValue={severity} options={SEVERITY_LOOKS} />
      </Field>
      <Field label="Host">
        <Select
          name="hostId"
          defaultValue={hostId ?? ""}
          options={[...hosts, { id: "", name: "None" }]}
        />
      </Field>
    </div>
  );
}
