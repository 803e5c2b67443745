import type { ReactNode } from "react";
import { TextBlock, TextLink } from "@/components/ui";
import { telemetrySettings } from "@/lib/team/spend";

export function AgentSetUp({ publicUrl }: { publicUrl: string }): ReactNode {
  const settings = { env: telemetrySettings(publicUrl, "AGENT_KEY") };
  return (
    <div className="space-y-2">
      <p className="text-muted">
        Create an <TextLink href="/settings/keys">agent key</TextLink>, and add this to Claude
        Code&apos;s <code>~/.claude/settings.json</code> with the key in place of{" "}
        <code>AGENT_KEY</code>. A new session reports once a minute.
      </p>
      <TextBlock label="Settings for Claude Code" text={JSON.stringify(settings, null, 2)} />
    </div>
  );
}
