import type { ReactNode } from "react";
import { settlePassageAction } from "@/app/actions/rules";
import {
  ActionButton,
  ActionForm,
  Button,
  CardList,
  CodeTextarea,
  Dialog,
  Disclosure,
  Field,
  Revealed,
  Section,
  Submit,
  TextLink,
} from "@/components/ui";
import { formatNumber, plural } from "@/lib/base";
import { type Inspection, type ShownPassage, showPassage } from "@/lib/policy/rulebook";
import { Citation } from "./citation";
import { versionHref } from "./links";

const MOST_SHOWN = 30;

interface UnsettledProps {
  hostId: number;
  inspection: Inspection;
  isAdmin: boolean;
}

/** The passages that Belay did not fully understand, each with the two ways to settle it. */
export function Unsettled({ hostId, inspection, isAdmin }: UnsettledProps): ReactNode {
  const { open } = inspection;
  if (open.length === 0) return null;
  const pressing = open.filter(({ isPressing }) => isPressing);
  const others = open.slice(pressing.length);
  const list = (label: string, passages: Inspection["open"]): ReactNode => (
    <CardList label={label}>
      {passages.slice(0, MOST_SHOWN).map((it) => (
        <Row
          key={`${it.file}:${it.line}`}
          {...{ hostId, isAdmin }}
          shown={showPassage(it, inspection)}
        />
      ))}
      {passages.length > MOST_SHOWN && (
        <li className="px-3 py-2 text-muted">
          Another {formatNumber(passages.length - MOST_SHOWN)} will show once these are settled.
        </li>
      )}
    </CardList>
  );
  return (
    <Section
      title={`${plural(open.length, "passage")} to settle`}
      lead={`Belay does not fully understand these, so what they name waits for a person. ${
        isAdmin
          ? "Turn each into a statement, or mark it as only a remark."
          : "An admin can settle them."
      }`}
    >
      {pressing.length > 0 && list("Unsettled passages", pressing)}
      {others.length > 0 && (
        <Disclosure label={`${plural(others.length, "passage")} that no permission names`}>
          {list("Other unsettled passages", others)}
        </Disclosure>
      )}
    </Section>
  );
}

function Row(props: { hostId: number; isAdmin: boolean; shown: ShownPassage }): ReactNode {
  const { hostId, isAdmin, shown } = props;
  const { file, line, digest, text, consequence, draft, settledIn } = shown;
  const values = { hostId, file, line, digest };
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-3 gap-y-2 px-3 py-2">
      <div className="min-w-0 grow basis-72 wrap-anywhere">
        <Revealed as="p" className="line-clamp-4" text={text} />
        <p className="text-xs/5 text-muted">
          <Citation hostId={hostId} at={shown} /> · <Revealed text={consequence} />
        </p>
      </div>
      {settledIn ? (
        <TextLink href={versionHref(settledIn.id)}>
          Settled once version {settledIn.number} is accepted
        </TextLink>
      ) : (
        isAdmin && (
          <div className="flex gap-1.5">
            <Dialog
              trigger={<Button>Make a statement…</Button>}
              title={`Say line ${line} exactly`}
              description={<Revealed text={text} />}
            >
              <ActionForm action={settlePassageAction} values={values} className="space-y-3">
                <Field
                  label="Statements"
                  hint="Belay's guess, from the names and figures alone. Correct it."
                >
                  <CodeTextarea
                    name="statements"
                    rows={5}
                    defaultValue={draft}
                    placeholder="- protect: /var/db"
                    required
                  />
                </Field>
                <Submit variant="primary">Add to the file</Submit>
              </ActionForm>
            </Dialog>
            <ActionButton action={settlePassageAction} values={values} label="Only a remark" />
          </div>
        )
      )}
    </li>
  );
}
