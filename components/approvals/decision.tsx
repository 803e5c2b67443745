"use client";

import { type ReactNode, useEffect, useState } from "react";
import {
  approveAction,
  breakGlassAction,
  rejectAction,
  sendBackAction,
} from "@/app/actions/approvals";
import {
  ActionForm,
  Button,
  CodeInput,
  Command,
  Dialog,
  Field,
  Input,
  Notice,
  ReasonField,
  Revealed,
  Submit,
} from "@/components/ui";
import type { GrantOffer } from "@/lib/operations/approvals";
import type { UndoOffer } from "@/lib/policy/assessment";
import { CopyChoice } from "./copy-choice";
import { GrantChoice } from "./grant-choice";

interface DecisionProps {
  approvalId: number;
  summary: string;
  command: string;
  /** What is typed to confirm high risk. */
  target: string;
  isHighRisk: boolean;
  hasPlanner: boolean;
  mayApprove: boolean;
  /** Whether this person's yes would complete the quorum. */
  isDecisive: boolean;
  mayBreakGlass: boolean;
  undo?: UndoOffer;
  grant?: GrantOffer;
  /** Someone who has approved asked for a copy, which settles it. */
  isCopyAsked: boolean;
  /** What each tier that objects has said. */
  objections: string[];
  /** What a yes sets off. A dialog hides the card, so it says this again. */
  consequences: ReactNode;
  /** Where an environment demands one, how the person proves who they are. */
  proofStep: ReactNode;
  /** Its position in a list of requests. */
  place?: number;
  /** Further buttons. */
  children: ReactNode;
}

export const ARMING_MS = 700;

type ApproveProps = DecisionProps & {
  values: { approvalId: number; keepCopy: string; objectionsSeen: number; comment: string };
  copyChoice?: ReactNode;
};

export function Decision(props: DecisionProps): ReactNode {
  const { approvalId, undo, isCopyAsked, isHighRisk, mayApprove, mayBreakGlass, place } = props;
  // This outlives a request that is voided and asked again. The buttons and dialogs do not.
  const [chosen, setChosen] = useState<boolean>();
  const keepCopy = !!undo?.fits && (chosen ?? undo.isDefault);
  const copyChoice = undo && (
    <CopyChoice
      undo={undo}
      isSettled={isCopyAsked}
      wasWanted={chosen ?? undo.wasAsked ?? false}
      keepCopy={keepCopy}
      onChange={setChosen}
    />
  );
  const objectionsSeen = props.objections.length;
  const [comment, setComment] = useState("");
  const values = { approvalId, keepCopy: String(keepCopy), objectionsSeen, comment };
  return (
    <div className="flex w-full flex-wrap items-center justify-end gap-3">
      {undo && (isCopyAsked || mayApprove || mayBreakGlass) && (
        <div className="max-md:w-full">{copyChoice}</div>
      )}
      {mayApprove && (
        <div className="min-w-40 flex-1 max-md:basis-full">
          <Input
            aria-label="Comment or ticket"
            placeholder="Comment or ticket (optional)"
            autoComplete="off"
            maxLength={500}
            value={comment}
            onChange={(event) => setComment(event.target.value)}
          />
        </div>
      )}
      <div
        key={approvalId}
        className="grid grid-cols-2 gap-2 max-md:w-full max-md:*:last:odd:col-span-2 md:flex"
      >
        {props.children}
        {mayBreakGlass && <BreakGlass {...props} values={values} copyChoice={copyChoice} />}
        {objectionsSeen > 0 && props.hasPlanner && <SendBack approvalId={approvalId} />}
        <Reject {...props} />
        {mayApprove && props.grant && (
          <Grant {...props} offer={props.grant} values={values} copyChoice={copyChoice} />
        )}
        {mayApprove && isHighRisk && (
          <ConfirmedApprove {...props} values={values} copyChoice={copyChoice} />
        )}
        {mayApprove && !isHighRisk && (
          <Approve key={`${place} ${objectionsSeen}`} {...props} values={values} />
        )}
      </div>
    </div>
  );
}

/** Deaf for a moment when it appears, moves or changes, so that a click meant for another does not hit it. */
function Approve({ values }: ApproveProps): ReactNode {
  const [isArmed, setIsArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <ActionForm action={approveAction} values={values} errorsAsToast className="grid">
      <Submit variant="primary" disabled={!isArmed} data-key="a">
        {values.objectionsSeen > 0 ? "Approve anyway" : "Approve"}
      </Submit>
    </ActionForm>
  );
}

function ConfirmedApprove(props: ApproveProps): ReactNode {
  const { values, summary, command, isDecisive, objections } = props;
  return (
    <Dialog
      trigger={
        <Button variant="primary" data-key="a">
          {objections.length > 0 ? "Approve anyway…" : "Approve…"}
        </Button>
      }
      title={summary}
      description="This is high risk: data may be lost, a system may go down or people may be locked out."
    >
      <ActionForm action={approveAction} values={values} className="grid gap-3">
        <Command text={command} />
        {props.consequences}
        <Objections objections={objections} />
        {props.copyChoice}
        <Confirmation {...props} />
        <Submit variant="danger">{isDecisive ? "Approve and run" : "Add my approval"}</Submit>
      </ActionForm>
    </Dialog>
  );
}

function Grant(props: ApproveProps & { offer: GrantOffer }): ReactNode {
  const { offer, values, command, isHighRisk, isDecisive, objections } = props;
  const others = offer.isProposed
    ? "Those who have approved asked for this grant. If you only approve, there is none."
    : "It starts only if everyone who approves asks for it.";
  return (
    <Dialog
      trigger={<Button>{offer.isProposed ? "Join the grant…" : "Grant…"}</Button>}
      title="Approve this, and more like it"
      description={`A grant is for whoever sent this, in the same folder. It lifts no denial, and any approver can revoke it. ${offer.isProposed || !isDecisive ? others : ""}`}
    >
      <ActionForm action={approveAction} values={values} className="grid gap-3">
        <Command text={command} />
        {props.consequences}
        <Objections objections={objections} />
        {props.copyChoice}
        <GrantChoice offer={offer} />
        {isHighRisk && <Confirmation {...props} />}
        <Submit variant={isHighRisk ? "danger" : "primary"}>Approve and grant</Submit>
      </ActionForm>
    </Dialog>
  );
}

function BreakGlass(props: ApproveProps): ReactNode {
  const { values, command, isHighRisk, objections } = props;
  return (
    <Dialog
      trigger={<Button>Break glass…</Button>}
      title="Run this past the quorum"
      description="For an emergency: it runs without the other approvals. Your name and reason are recorded on the run."
    >
      <ActionForm action={breakGlassAction} values={values} className="grid gap-3">
        <Command text={command} />
        {props.consequences}
        <Objections objections={objections} />
        {props.copyChoice}
        <ReasonField />
        {isHighRisk && <Confirmation {...props} />}
        <Submit variant="danger">Break glass and run</Submit>
      </ActionForm>
    </Dialog>
  );
}

/** Said again in a dialog, which hides the card on which one may have just come in. */
function Objections({ objections }: { objections: string[] }): ReactNode {
  return objections.map((text) => (
    <Notice key={text} tone="bad" title={<Revealed text={text} />} />
  ));
}

function SendBack({ approvalId }: { approvalId: number }): ReactNode {
  return (
    <ActionForm action={sendBackAction} values={{ approvalId }} errorsAsToast className="grid">
      <Submit aria-label="Send back to the planner">
        <span>
          Send back<span className="max-md:hidden"> to the planner</span>
        </span>
      </Submit>
    </ActionForm>
  );
}

function Confirmation({ target, proofStep }: DecisionProps): ReactNode {
  const label = (
    <>
      Type its target, <code>{target}</code>, to confirm
    </>
  );
  return (
    <>
      {proofStep}
      <Field label={label}>
        <CodeInput name="confirmation" required />
      </Field>
    </>
  );
}

function Reject({ approvalId, command, hasPlanner }: DecisionProps): ReactNode {
  return (
    <Dialog
      trigger={<Button data-key="r">Reject…</Button>}
      title="Reject this command"
      description={
        hasPlanner
          ? "It will not run. Your reason goes back to the planner, which may try another way."
          : "It will not run. Your reason is recorded."
      }
    >
      <ActionForm action={rejectAction} values={{ approvalId }} className="grid gap-3">
        <Command text={command} />
        <ReasonField />
        <Submit variant="primary">Reject</Submit>
      </ActionForm>
    </Dialog>
  );
}
