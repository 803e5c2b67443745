import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Card, Elapsed } from "@/components/ui";
import type { Span } from "@/lib/insight/views";

/** Stands where the next command will appear. `call` is the model call under way, if any. */
export function Planning({ call }: { call: Span | undefined }): ReactNode {
  return (
    <Card className="flex gap-2.5 border-dashed p-4 text-muted">
      <LoaderCircle className="mt-0.5 text-accent motion-safe:animate-spin" />
      {call ? (
        <p>
          {call.detail} has been planning for <Elapsed sinceMs={call.startMs} />. On a CPU the first
          answer can take minutes. The run goes on if you close this page.
        </p>
      ) : (
        <p>Getting the rules and the model ready.</p>
      )}
    </Card>
  );
}
