"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { askModelAction, reviewDraftAction, saveDraftAction } from "@/app/actions/rules";
import {
  ActionForm,
  type ActionResult,
  Button,
  Dialog,
  Notice,
  Submit,
  useSettled,
} from "@/components/ui";
import { plural } from "@/lib/base";
import type { Offer, OpenFile, Saved } from "@/lib/policy/rulebook";
import { Diff } from "../diff";
import { SEVERITY_LOOKS } from "../looks";
import { ReviewPanel, type Wish } from "./review-panel";
import { TextPane } from "./text-pane";
import { TryDraft } from "./try-draft";
import { useDraft } from "./use-draft";

const TYPING_MS = 400;
const UNREACHABLE = "Belay did not answer. Check that it is running.";

interface EditorProps {
  /** Names this person's draft of this file. */
  draftKey: string;
  place: { hostId: number; file: string };
  onDisk: OpenFile;
  /** False where past commands ran on machines that Belay cannot look at. */
  mayTry: boolean;
  hasModel: boolean;
}

export function Editor({ draftKey, place, onDisk, mayTry, hasModel }: EditorProps): ReactNode {
  const { text, base, isEdited, isBehind, edit, discard, continueFrom } = useDraft(
    draftKey,
    onDisk,
  );
  const [chosen, setChosen] = useState<Offer>();
  const [saved, setSaved] = useState<Saved>();
  const settled = useSettled(text, TYPING_MS);
  const review = useQuery({
    queryKey: ["review", place, settled, onDisk.digest],
    queryFn: () => reviewDraftAction({ ...place, text: settled }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const asking = useMutation({
    mutationFn: (wish: Wish) => askModelAction({ ...place, text, ...wish }),
  });

  async function save(): Promise<ActionResult> {
    const { answer, error } = await saveDraftAction({ ...place, text, baseDigest: base.digest });
    setSaved(answer);
    if (answer) continueFrom({ text, digest: answer.digest });
    return { error };
  }

  function close(): void {
    asking.reset();
    setChosen(undefined);
  }

  const { answer, error } = review.isError ? { error: UNREACHABLE } : (review.data ?? {});
  const offer = chosen ?? asking.data?.answer;
  const refusal = asking.isError ? UNREACHABLE : asking.data?.error;
  // Lines and offers belong to the text that was reviewed.
  const isOutdated = settled !== text || review.isPlaceholderData;
  const marked = (isOutdated ? [] : (answer?.findings ?? [])).filter(
    (it) => it.severity !== "note",
  );

  return (
    <div data-wide className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem]">
      <div className="min-w-0 space-y-2.5 lg:sticky lg:top-4">
        <ActionForm action={save} className="flex flex-wrap items-center gap-2">
          <Submit variant="primary" disabled={!isEdited}>
            Save
          </Submit>
          <Button disabled={!isEdited} onClick={discard}>
            Discard changes
          </Button>
          {mayTry && <TryDraft draft={{ ...place, text }} isEdited={isEdited} />}
          <p role="status" className="text-good">
            {saved && !isEdited && describeSave(saved)}
          </p>
          {answer && (
            <p className="ml-auto text-muted tabular-nums" title={answer.model}>
              {answer.model ? "" : "At most "}
              {plural(answer.tokens, "token")}
            </p>
          )}
        </ActionForm>
        <TextPane
          text={text}
          tones={new Map(marked.map(({ line, severity }) => [line, SEVERITY_LOOKS[severity].tone]))}
          onChange={edit}
        />
      </div>

      <div aria-busy={isOutdated} className="min-w-0 space-y-4">
        {isBehind && (
          <Notice tone="caution" title="The file has changed on disk">
            Copy what you need, and discard your changes to see it.
          </Notice>
        )}
        {error && (
          <Notice tone="bad" title="This cannot be saved yet">
            {error}
          </Notice>
        )}
        <div inert={isOutdated} className={clsx("space-y-4", isOutdated && "opacity-50")}>
          {answer && (
            <ReviewPanel
              review={answer}
              onOffer={setChosen}
              onWish={hasModel ? asking.mutate : undefined}
            />
          )}
        </div>
      </div>

      <Dialog
        open={asking.isPending || refusal !== undefined || offer !== undefined}
        onOpenChange={close}
        title={offer?.title ?? (refusal ? "Nothing to propose" : "Asking the model")}
        description={offer?.why ?? refusal ?? "On a CPU this can take a minute."}
        place={offer ? "side" : "middle"}
      >
        {asking.isPending && <LoaderCircle className="motion-safe:animate-spin" />}
        {offer && (
          <div className="space-y-3">
            <Diff hunks={offer.hunks} />
            <Button variant="primary" onClick={() => (edit(offer.text), close())}>
              Accept into the draft
            </Button>
          </div>
        )}
      </Dialog>
    </div>
  );
}

function describeSave({ pending, becameUtf8 }: Saved): string {
  const saved = becameUtf8 ? "Saved, as UTF-8." : "Saved.";
  return pending ? `${saved} It applies once it is accepted.` : saved;
}
