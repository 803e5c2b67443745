import type { ReactNode } from "react";
import {
  Badge,
  Button,
  CardList,
  CodeInput,
  Field,
  FilterForm,
  Notice,
  Revealed,
} from "@/components/ui";
import type { GoverningRule } from "@/lib/engine/guard";
import { Citation } from "./citation";
import { STANDING_LOOKS } from "./looks";

interface GoverningProps {
  hostId: number;
  about: string;
  answer: GoverningRule[] | { error: string };
}

export function Governing({ hostId, about, answer }: GoverningProps): ReactNode {
  return (
    <div className="space-y-2.5">
      <FilterForm action="/rules" scroll={false} className="flex items-end gap-2">
        <input type="hidden" name="host" value={hostId} />
        <Field label="Which rules govern this path or command?" className="grow">
          <CodeInput name="about" defaultValue={about} placeholder="For example: var/db/wal" />
        </Field>
        <Button type="submit">Look up</Button>
      </FilterForm>
      {"error" in answer ? (
        <Notice tone="bad" title={answer.error} />
      ) : answer.length > 0 ? (
        <CardList label="Governing rules">
          {answer.map((rule, index) => (
            <Row key={index} rule={rule} hostId={hostId} />
          ))}
        </CardList>
      ) : (
        about.trim() && (
          <p className="text-muted">No rule does, so a change there waits for a person.</p>
        )
      )}
    </div>
  );
}

function Row({ rule, hostId }: { rule: GoverningRule; hostId: number }): ReactNode {
  const { text, why, standing, overriddenBy, exceptionTo } = rule;
  const other = overriddenBy ?? exceptionTo;
  return (
    <li className="flex items-start justify-between gap-3 px-3 py-2">
      <div className="min-w-0 wrap-anywhere">
        <Revealed text={text} />
        <p className="text-xs/5 text-muted">
          <Citation hostId={hostId} at={rule} /> · {why}{" "}
          {other && (
            <>
              {overriddenBy ? "It gives way to" : "It is an exception to"}{" "}
              <Citation hostId={hostId} at={other} />.
            </>
          )}
        </p>
      </div>
      <Badge {...(overriddenBy ? { label: "Overridden" } : STANDING_LOOKS[standing])} />
    </li>
  );
}
