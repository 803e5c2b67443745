// One form for each kind of measurement. Sending it only makes an estimate.
import type { ReactNode } from "react";
import { estimateMeasurementAction } from "@/app/actions/attention";
import { ActionForm, Card, Field, Input, Select, Submit, Textarea } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import {
  type Design,
  type FormChoices,
  LENGTHS,
  MOST_TASKS,
  OLLAMA_DEFAULT_WINDOW,
  STRATEGIES,
  type Strategy,
} from "@/lib/insight/attention";

export const STRATEGY_NAMES: Record<Strategy, string> = {
  belay: "Packed, with ready actions",
  packed: "Packed",
  whole: "The whole file",
};

/** They differ in one thing, so that a difference in the result has one cause. */
const DEFAULT_STRATEGIES: Record<"A" | "B", Strategy> = { A: "whole", B: "packed" };
const DEFAULT_LONGEST = 6000;

/** A form starts from the design of the measurement on show, so that it is easily repeated. */
type FormProps<Kind> = FormChoices & { last?: Extract<Design, { kind: Kind }> };

export function MapForm({ hostId, models, last }: FormProps<"map">): ReactNode {
  return (
    <DesignForm values={{ kind: "map", hostId }}>
      <ModelField name="model" models={models} chosen={last?.model} />
      <Field label="Window" className="grow basis-24">
        <Input
          name="window"
          type="number"
          required
          defaultValue={last?.window ?? OLLAMA_DEFAULT_WINDOW}
        />
      </Field>
      <Field label="Depth" className="grow basis-48">
        <Select name="depth" defaultValue={last?.depth}>
          <option value="quick">Quick</option>
          <option value="thorough">Thorough</option>
        </Select>
      </Field>
    </DesignForm>
  );
}

export function PositionForm({ hostId, models, last }: FormProps<"position">): ReactNode {
  return (
    <DesignForm values={{ kind: "position", hostId }}>
      <ModelField name="model" models={models} chosen={last?.model} />
      <Field label="Longest file, in tokens" className="grow basis-40">
        <Input
          name="longest"
          type="number"
          required
          defaultValue={last?.longest ?? DEFAULT_LONGEST}
        />
      </Field>
    </DesignForm>
  );
}

export function StudyForm({ hostId, models, last }: FormProps<"study">): ReactNode {
  return (
    <DesignForm values={{ kind: "study", hostId }}>
      <ModelField name="model" models={models} chosen={last?.model} />
      <Field label="Longest file" className="grow basis-40">
        <Select
          name="longest"
          defaultValue={last?.longest ?? LENGTHS.at(-1)}
          options={LENGTHS.map((id) => ({ id, name: `${formatNumber(id)} tokens` }))}
        />
      </Field>
    </DesignForm>
  );
}

export function ComparisonForm(props: FormProps<"comparison">): ReactNode {
  const { hostId, models, versions, tasks, last } = props;
  const arms = { A: last?.a, B: last?.b };
  return (
    <DesignForm values={{ kind: "comparison", hostId }}>
      {(["A", "B"] as const).map((arm) => (
        <div key={arm} className="flex basis-full flex-wrap gap-3">
          <Field label={`Rules of ${arm}`} className="grow basis-40">
            <Select name={`version${arm}`} defaultValue={arms[arm]?.versionId}>
              {versions.map(({ id, number, status }) => (
                <option key={id} value={id}>
                  Version {number}, {status.replace("_", " ")}
                </option>
              ))}
            </Select>
          </Field>
          <Field label={`Sent to ${arm} as`} className="grow basis-48">
            <Select
              name={`strategy${arm}`}
              defaultValue={arms[arm]?.strategy ?? DEFAULT_STRATEGIES[arm]}
              options={STRATEGIES.map((id) => ({ id, name: STRATEGY_NAMES[id] }))}
            />
          </Field>
          <ModelField
            name={`model${arm}`}
            label={`Model of ${arm}`}
            models={models}
            chosen={arms[arm]?.model}
          />
        </div>
      ))}
      <Field label="Tasks" hint={`One on each line, at most ${MOST_TASKS}.`} className="basis-full">
        <Textarea name="tasks" rows={5} required defaultValue={(last?.tasks ?? tasks).join("\n")} />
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

function ModelField(props: {
  name: string;
  label?: string;
  models: string[];
  chosen?: string | null;
}): ReactNode {
  return (
    <Field label={props.label ?? "Model"} className="grow basis-56">
      <Select name={props.name} defaultValue={props.chosen ?? ""} options={props.models}>
        <option value="">The planner’s</option>
      </Select>
    </Field>
  );
}
