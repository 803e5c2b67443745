import { useMutation } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { replayDraftAction } from "@/app/actions/rules";
import { Button, Dialog } from "@/components/ui";
import { ChangedVerdicts } from "../versions/past-commands";

interface TryDraftProps {
  draft: { hostId: number; file: string; text: string };
  isEdited: boolean;
}

/** Shows which of the host's recent commands the draft would judge differently. */
export function TryDraft({ draft, isEdited }: TryDraftProps): ReactNode {
  const trial = useMutation({ mutationFn: () => replayDraftAction(draft) });
  const { answer, error = trial.error?.message } = trial.data ?? {};
  return (
    <>
      <Button disabled={!isEdited} onClick={() => trial.mutate()}>
        Try on recent commands
      </Button>
      <Dialog
        open={!trial.isIdle}
        onOpenChange={trial.reset}
        title="Commands that this draft would judge differently"
        description="Nothing is run or saved."
        place="side"
      >
        <div className="space-y-3">
          {trial.isPending && <LoaderCircle className="motion-safe:animate-spin" />}
          {error && <p className="text-bad">{error}</p>}
          {answer && <ChangedVerdicts {...answer} />}
        </div>
      </Dialog>
    </>
  );
}
