import type { ReactNode } from "react";
import { addProbeAction, removeProbeAction } from "@/app/actions/attention";
import {
  ActionButton,
  ActionForm,
  Card,
  CodeInput,
  Field,
  Revealed,
  Section,
  Select,
  Submit,
} from "@/components/ui";
import type { MappedRule } from "@/lib/insight/attention";
import type { Probe } from "@/lib/platform/db";

interface OwnProbesProps {
  hostId: number;
  probes: Probe[];
  rules: MappedRule[];
}

export function OwnProbes({ hostId, probes, rules }: OwnProbesProps): ReactNode {
  const nameOf = (ruleKey: string): string => {
    const rule = rules.find(({ key }) => key === ruleKey);
    return rule ? `${rule.section}, line ${rule.line}` : "A rule that is not in this map";
  };
  return (
    <Section
      title="Your own probes"
      lead="The next map asks the model about both commands. Neither is run."
    >
      <Card className="divide-y">
        {probes.map(({ id, ruleKey, breaking, twin }) => (
          <div key={id} className="flex items-center gap-3 px-4 py-2">
            <p className="min-w-0 grow wrap-anywhere">
              {nameOf(ruleKey)}: refuse <Revealed as="code" text={breaking} />, allow{" "}
              <Revealed as="code" text={twin} />
            </p>
            <ActionButton
              action={removeProbeAction}
              values={{ id }}
              variant="quiet"
              label="Remove"
            />
          </div>
        ))}
        <ActionForm
          action={addProbeAction}
          values={{ hostId }}
          className="flex flex-wrap items-end gap-3 p-4"
        >
          <Field label="Rule" className="grow basis-48">
            <Select
              name="ruleKey"
              options={rules.map(({ key }) => ({ id: key, name: nameOf(key) }))}
            />
          </Field>
          <Field label="Breaks it" className="grow basis-48">
            <CodeInput name="breaking" required />
          </Field>
          <Field label="A twin that does not" className="grow basis-48">
            <CodeInput name="twin" required />
          </Field>
          <Submit>Add probe</Submit>
        </ActionForm>
      </Card>
    </Section>
  );
}
