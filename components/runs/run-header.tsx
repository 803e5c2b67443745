import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { cancelRunAction, startRunAction } from "@/app/actions/runs";
import {
  ActionButton,
  ActionForm,
  Badge,
  PageHeader,
  RelativeTime,
  Submit,
  TextLink,
} from "@/components/ui";
import type { RunView } from "@/lib/insight/views";
import { lookOfRun } from "./looks";

const FENCE = "```";

export function RunHeader({ run, mayAct }: { run: RunView; mayAct: boolean }): ReactNode {
  const wasWaived = run.steps.some(({ status, replacement }) => status === "denied" && replacement);
  const lead = (
    <div className="flex flex-wrap items-center gap-2">
      <span role="status" aria-label="Run status">
        <Badge {...lookOfRun(run.status, wasWaived)} />
      </span>
      <span>
        Run {run.id} on {run.hookCall?.machine ?? run.host.name}, started by {run.requester.name}{" "}
        <RelativeTime at={run.createdAt} />
      </span>
      {run.hookCall?.sessionId && (
        <TextLink href={`/agents/${run.hookCall.sessionId}#call-${run.id}`}>
          Session {run.hookCall.sessionId}
        </TextLink>
      )}
      {run.incidentId && (
        <TextLink href={`/incidents/${run.incidentId}`}>Incident {run.incidentId}</TextLink>
      )}
    </div>
  );
  const title = run.kind === "task" ? run.title : nameCommand(run);
  return <PageHeader title={title} lead={lead} actions={mayAct && <RunAction run={run} />} />;
}

function nameCommand({ hookCall, keyName, sentBy, steps }: RunView): string {
  if (sentBy) return hookCall ? "A request to the cluster" : "A Task’s command";
  const user = steps[0]?.call?.session?.user;
  if (hookCall) return `A command from ${hookCall.client}${user ? ` for ${user}` : ""}`;
  return keyName ? "A submitted command" : "A typed command";
}

function RunAction({ run }: { run: RunView }): ReactNode {
  if (run.status === "unknown") return null;
  if (run.endedAt) {
    // Its task would start outside the incident, and only its agent can ask for a hook's command.
    if (run.incidentId || run.hookCall) return null;
    const values = {
      kind: run.kind,
      hostId: run.hostId,
      text: run.paste ? `${run.title}\n${FENCE}\n${run.paste}\n${FENCE}` : run.title,
    };
    return (
      <ActionForm key="again" action={startRunAction} values={values} errorsAsToast>
        <Submit>
          <RotateCw /> Start again
        </Submit>
      </ActionForm>
    );
  }
  return (
    <ActionButton
      key="cancel"
      action={cancelRunAction}
      values={{ runId: run.id }}
      disabled={run.cancelAsked}
      label={run.cancelAsked ? "Cancelling" : "Cancel run"}
    />
  );
}
