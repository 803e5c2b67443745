"use client";

import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Dialog, RelativeTime, TextBlock } from "@/components/ui";
import { formatDuration } from "@/lib/base";
import type { Span } from "@/lib/insight/views";

interface SpanPanelProps {
  span: Span;
  fields: { label: string; text: string }[];
}

export function SpanPanel({ span, fields }: SpanPanelProps): ReactNode {
  const [router, path] = [useRouter(), usePathname()];
  const { name, detail, startMs, endMs, tokens } = span;
  return (
    <Dialog
      defaultOpen
      onOpenChange={() => router.replace(path, { scroll: false })}
      place="side"
      title={name}
      description={detail}
    >
      <p className="mb-4 text-xs text-muted tabular-nums">
        Began <RelativeTime at={new Date(startMs)} />
        {endMs !== null && endMs > startMs && ` · took ${formatDuration(endMs - startMs)}`}
        {tokens && ` · tokens: ${tokens}`}
      </p>
      <div className="space-y-4">
        {fields.map(({ label, text }, index) => (
          <div key={index}>
            <h3 className="mb-1 font-medium">{label}</h3>
            {text ? <TextBlock label={label} text={text} /> : <p className="text-muted">None.</p>}
          </div>
        ))}
      </div>
    </Dialog>
  );
}
