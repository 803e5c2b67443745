"use client";

import type { ReactNode } from "react";
import { useLiveValue } from "@/components/shell/use-live-value";
import { TextBlock } from "@/components/ui";

export function LiveOutput({ stepId, soFar }: { stepId: number; soFar: string | null }): ReactNode {
  const output = useLiveValue(`/api/internal/output/${stepId}`, soFar) ?? soFar;
  if (!output) return <p className="text-muted">No output yet.</p>;
  return <TextBlock label="Output" text={output} follow />;
}
