import type { ReactNode } from "react";
import { ButtonLink, Notice, Revealed } from "@/components/ui";
import { plural } from "@/lib/base";
import { describeMeanwhile, type RuleNotice } from "@/lib/policy/rulebook";
import { versionHref } from "./links";

/** For as long as a host's rules on disk are not the ones in force. */
export function RuleBanners({ notice }: { notice: RuleNotice }): ReactNode {
  const { host, problem, current, held, pending, rejected, skipped } = notice;
  const awaited = pending ?? rejected;
  const review = (id: number): ReactNode => <ButtonLink href={versionHref(id)}>Review</ButtonLink>;
  return (
    <>
      {problem && (
        <Notice
          tone="bad"
          title={`The rules of ${host.name} cannot be used as they are`}
          actions={held && awaited && review(awaited.id)}
        >
          <Revealed text={problem} /> {describeMeanwhile(notice)}
        </Notice>
      )}
      {!problem && skipped[0] && (
        <Notice
          tone="caution"
          title={`The rules of ${host.name} lack ${plural(skipped.length, "file")}`}
        >
          <Revealed text={skipped[0].why} /> Until then, every change waits for a person.
        </Notice>
      )}
      {pending && current && !held && (
        <Notice
          tone="caution"
          title={`An edit that loosens the rules of ${host.name} waits for an admin`}
          actions={review(pending.id)}
        >
          Version {current.number} applies until version {pending.number} is accepted.
        </Notice>
      )}
      {rejected && current && !held && (
        <Notice
          tone="caution"
          title={`The files of ${host.name} hold a rejected version of its rules`}
          actions={review(current.id)}
        >
          Version {current.number} applies
          {rejected.tightenings > 0 && `, along with all that version ${rejected.number} tightens`}.
          Revert to version {current.number}, or edit the files again.
        </Notice>
      )}
    </>
  );
}
