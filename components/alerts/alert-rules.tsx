import { Siren } from "lucide-react";
import type { ReactNode } from "react";
import { addAlertRuleAction, removeAlertRuleAction } from "@/app/actions/alerts";
import {
  Card,
  CardList,
  CodeInput,
  Confirm,
  EmptyCard,
  Field,
  FreshForm,
  Input,
  type Named,
  Select,
  Submit,
} from "@/components/ui";
import type { RuleView } from "@/lib/operations/incidents";

export function RuleList({ rules, isAdmin }: { rules: RuleView[]; isAdmin: boolean }): ReactNode {
  if (rules.length === 0) {
    return (
      <EmptyCard icon={Siren} title="No alert starts a task yet">
        Alerts open incidents even without one. With a rule, a plan is waiting when you arrive.
      </EmptyCard>
    );
  }
  return (
    <CardList label="Alert rules" isOrdered>
      {rules.map(({ id: ruleId, matchers, task, host, query }) => (
        <li key={ruleId} className="flex items-center gap-3 px-4 py-2.5">
          <div className="min-w-0 grow wrap-anywhere">
            <p className="font-mono text-[13px]/5">{matchers}</p>
            <p className="text-muted">
              On {host.name}: {task}
            </p>
            {query && <p className="font-mono text-xs/5 text-muted">{query}</p>}
          </div>
          {isAdmin && (
            <Confirm
              {...{ verb: "Remove", noun: "rule", name: "this rule" }}
              action={removeAlertRuleAction}
              values={{ ruleId }}
            >
              Its alerts still open incidents, and start no task.
            </Confirm>
          )}
        </li>
      ))}
    </CardList>
  );
}

export function RuleForm({ hosts }: { hosts: Named[] }): ReactNode {
  return (
    <Card className="p-4">
      <FreshForm action={addAlertRuleAction} className="grid gap-3 md:grid-cols-2">
        <Field label="Labels" hint='For example: alertname="DiskFull", instance=~"web-.*"'>
          <CodeInput name="matchers" required />
        </Field>
        <Field label="Host">
          <Select name="hostId" options={hosts} />
        </Field>
        <Field label="Task" hint="For example: free up disk space">
          <Input name="task" required autoComplete="off" />
        </Field>
        <Field
          label="Query for the chart"
          hint="PromQL. Leave it empty for the host’s own samples."
        >
          <CodeInput name="query" />
        </Field>
        <Submit variant="primary" className="w-fit">
          Add rule
        </Submit>
      </FreshForm>
    </Card>
  );
}
