import type { ReactNode } from "react";
import { cancelRunningAction } from "@/app/actions/runs";
import { resumeAction } from "@/app/actions/settings";
import { BreachBanner } from "@/components/runs/breach-banner";
import { ActionButton, ActionForm, Notice, Submit, TextLink } from "@/components/ui";
import { plural } from "@/lib/base";
import type { Pressing } from "@/lib/insight/views";
import { EmergencyBanner } from "./emergency-banner";

export function Banners({ pressing, mayAct }: { pressing: Pressing; mayAct: boolean }): ReactNode {
  const { pausedBy, running, unknownRunIds } = pressing;
  const pauseActions = (
    <>
      {running > 0 && (
        <ActionForm action={cancelRunningAction} errorsAsToast>
          <Submit variant="danger">Cancel {plural(running, "running command")}</Submit>
        </ActionForm>
      )}
      <ActionButton action={resumeAction} label="Resume" />
    </>
  );
  return (
    <>
      {pausedBy && (
        <Notice tone="caution" title={`Paused by ${pausedBy}`} actions={mayAct && pauseActions}>
          No command starts on any host, not even an approved one.
        </Notice>
      )}
      <EmergencyBanner count={pressing.emergencies} />
      {pressing.heldRunIds.map((id) => (
        <Notice key={id} tone="caution" title={`Run ${id} needs a look`}>
          Its planner got lost again after a fresh context.{" "}
          <TextLink href={`/runs/${id}#context`}>Discard what misleads it</TextLink>, or cancel the
          run.
        </Notice>
      ))}
      {pressing.breaches.map((breach) => (
        <BreachBanner key={breach.emergencyId} breach={breach} mayAct={mayAct} />
      ))}
      {unknownRunIds.map((id) => (
        <Notice key={id} tone="bad" title={`Belay lost track of a command in run ${id}`}>
          Belay was killed, lost touch with the host or could not write to its disk while the
          command ran. Its outcome is unknown, and it will not be run again.{" "}
          <TextLink href={`/runs/${id}`}>Settle run {id}</TextLink>
        </Notice>
      ))}
    </>
  );
}
