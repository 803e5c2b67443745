import type { ReactNode } from "react";
import { Notice, TextLink } from "@/components/ui";
import { formatList, plural } from "@/lib/base";
import type { Tally } from "@/lib/operations/approvals";

/** Where each group that the rules name stands. */
export function Groups({ tally }: { tally: Tally }): ReactNode {
  return tally.groups.map(({ name, exists, quorum, missing, awaited }) => {
    if (awaited.length < missing) {
      const title = exists
        ? `The group ${name} is too small: it needs ${plural(missing, "more approval")}, and ${awaited.length > 0 ? `only ${awaited.length}` : "nobody"} in it can give one`
        : `The rules leave this to the group ${name}, which does not exist`;
      return (
        <Notice key={name} tone="caution" title={title}>
          It cannot run until an admin {exists ? "changes" : "adds"} the group in{" "}
          <TextLink href="/settings/people">Settings → People</TextLink>, or breaks the glass.
        </Notice>
      );
    }
    const people = tally.awaited.filter(({ id }) => awaited.includes(id)).map((it) => it.name);
    return (
      <p key={name}>
        <b className="font-medium">The group {name}</b>{" "}
        {missing > 0
          ? `decides: ${quorum - missing} of ${quorum} so far. ${formatList(people)} can approve.`
          : "has approved."}
      </p>
    );
  });
}
