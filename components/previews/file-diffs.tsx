import type { ReactNode } from "react";
import { Diff } from "@/components/rules/diff";
import { Disclosure, Revealed } from "@/components/ui";
import { plural } from "@/lib/base";
import type { RehearsalPreview } from "@/lib/policy/previews";

interface FileDiffsProps {
  diffs: RehearsalPreview["diffs"];
  areExamples?: boolean;
  open: boolean;
}

export function FileDiffs({ diffs, areExamples, open }: FileDiffsProps): ReactNode {
  const label = `${areExamples ? "An example of the changes" : "Changes"} in ${plural(diffs.length, "text file")}`;
  return (
    <Disclosure label={label} open={open}>
      {/* It scrolls, so that long diffs leave the buttons in reach. */}
      <div
        role="group"
        aria-label={label}
        tabIndex={0}
        className="max-h-80 space-y-2 overflow-y-auto"
      >
        {diffs.map(({ path, hunks }) => (
          <div key={path}>
            <Revealed as="p" className="mb-1 font-mono text-xs wrap-anywhere" text={path} />
            <Diff hunks={hunks} />
          </div>
        ))}
      </div>
    </Disclosure>
  );
}
