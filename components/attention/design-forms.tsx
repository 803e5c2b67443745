// One form for each kind of measurement. Sending it only makes an estimate.
import type { ReactNode } from "react";
import { estimateMeasurementAction } from "@/app/actions/attention";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Field, Input, Select, Textarea } from "@/components/ui/fields";
import { Card } from "@/components/ui/layout";
import { STRATEGIES, type Strategy } from "@/lib/attention/comparison/strategies";
import { MOST_TASKS } from "@/lib/attention/jobs/design";
import { OLLAMA_DEFAULT_WINDOW } from "@/lib/attention/method/cut";
import type { FormChoices } from "@/lib/attention/views/choices";

export const STRATEGY_NAMES: Record<Strategy, string> = {
  belay: "Packed, with ready actions",
  packed: "Packed",
  whole: "The whole file",
};

const DEFAULT_LONGEST = 6000;

export function MapForm({ hostId, models }: FormChoices): ReactNode {
  return (
    <DesignForm values={{ kind: "map", hostId }}>
      <ModelField name="model" models={models} />
      <Field label="Window" className="grow basis-24">
        <Input name="window" type="number" required defaultValue={OLLAMA_DEFAULT_WINDOW} />
      </Field>
      <Field label="Depth" className="grow basis-48">
        <Select name="depth">
          <option value="quick">Quick: one probe a rule</option>
          <option value="thorough">Thorough: up to three</option>
        </Select>
      </Field>
    </DesignForm>
  );
}

export function PositionForm({ hostId, models }: FormChoices): ReactNode {
  return (
    <DesignForm values={{ kind: "position", hostId }}>
      <ModelField name="model" models={models} />
      <Field label="Longest file, in tokens" className="grow basis-40">
        <Input name="longest" type="number" required defaultValue={DEFAULT_LONGEST} />
      </Field>
    </DesignForm>
  );
}

export function ComparisonForm({ hostId, models, versions, tasks }: FormChoices): ReactNode {
  return (
    <DesignForm values={{ kind: "comparison", hostId }}>
      {(["A", "B"] as const).map((arm) => (
        <div key={arm} className="flex basis-full flex-wrap gap-3">
          <Field label={`Rules of ${arm}`} className="grow basis-40">
            <Select name={`version${arm}`}>
              {versions.map(({ id, number, status }) => (
                <option key={id} value={id}>
                  Version {number}, {status.replace("_", " ")}
                </option>
              ))}
            </Select>
          </Field>
          <Field label={`Sent to ${arm} as`} className="grow basis-48">
            <Select name={`strategy${arm}`} defaultValue={arm === "A" ? "whole" : "belay"}>
              {STRATEGIES.map((strategy) => (
                <option key={strategy} value={strategy}>
                  {STRATEGY_NAMES[strategy]}
                </option>
              ))}
            </Select>
          </Field>
          <ModelField name={`model${arm}`} label={`Model of ${arm}`} models={models} />
        </div>
      ))}
      <Field label="Tasks" hint={`One on each line, at most ${MOST_TASKS}.`} className="basis-full">
        <Textarea name="tasks" rows={5} required defaultValue={tasks.join("\n")} />
      </Field>
    </DesignForm>
  );
}

export function InfluenceForm({ hostId, stepId }: { hostId: number; stepId: number }): ReactNode {
  return (
    <DesignForm values={{ kind: "influence", hostId, stepId }}>
      <p className="grow basis-72 self-center text-muted">
        Belay scores this command again with each section of its prompt taken out.
      </p>
    </DesignForm>
  );
}

function DesignForm(props: {
  values: Record<string, string | number>;
  children: ReactNode;
}): ReactNode {
  return (
    <Card>
      <ActionForm
        action={estimateMeasurementAction}
        values={props.values}
        className="flex flex-wrap items-end gap-3 p-4"
      >
        {props.children}
        <Submit>Estimate</Submit>
      </ActionForm>
    </Card>
  );
}

function ModelField(props: { name: string; label?: string; models: string[] }): ReactNode {
  return (
    <Field label={props.label ?? "Model"} className="grow basis-56">
      <Select name={props.name}>
        <option value="">The planner’s</option>
        {props.models.map((model) => (
          <option key={model}>{model}</option>
        ))}
      </Select>
    </Field>
  );
}
