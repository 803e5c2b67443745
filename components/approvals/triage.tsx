"use client";

import { Keyboard } from "lucide-react";
import { Fragment, type ReactNode, useEffect, useRef, useState } from "react";
import { Button, Dialog } from "@/components/ui";
import { ARMING_MS } from "./decision";

const KEYS = {
  j: "Go to the next request",
  k: "Go to the one before",
  a: "Approve it. If it is high risk, you then type its target",
  r: "Reject it, with a reason",
  "?": "Show these keys",
};

const CARD = "[data-request]";

/**
 * Keys for the queue. The cursor is the browser's focus, so it stays with its request, and is gone
 * when that is: no other request ever takes its place.
 */
export function Triage(): ReactNode {
  const [showsHelp, setShowsHelp] = useState(false);
  const cursor = useRef({ place: 0, since: 0 });

  useEffect(() => {
    function onFocus(): void {
      const card = chosenCard();
      if (card) cursor.current = { place: allCards().indexOf(card), since: performance.now() };
    }

    function onKey(event: KeyboardEvent): void {
      const { key, repeat } = event;
      if (!Object.hasOwn(KEYS, key) || isMeantForSomethingElse(event)) return;
      event.preventDefault();
      const { place, since } = cursor.current;
      if (key === "?") setShowsHelp(true);
      else if (key === "j" || key === "k") move(key === "j" ? 1 : -1, place);
      else if (!repeat && (key === "r" || performance.now() - since >= ARMING_MS)) {
        chosenCard()?.querySelector<HTMLElement>(`[data-key="${key}"]`)?.click();
      }
    }

    const stopped = new AbortController();
    document.addEventListener("focusin", onFocus, { signal: stopped.signal });
    document.addEventListener("keydown", onKey, { signal: stopped.signal });
    return () => stopped.abort();
  }, []);

  return (
    <Dialog
      open={showsHelp}
      onOpenChange={setShowsHelp}
      trigger={
        <Button variant="quiet" className="max-md:hidden">
          <Keyboard /> Keys
        </Button>
      }
      title="Keys"
      description="They act on the outlined request. Approving waits a moment after you reach one, so that a stray key approves nothing."
    >
      <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-3 gap-y-2">
        {Object.entries(KEYS).map(([key, meaning]) => (
          <Fragment key={key}>
            <dt>
              <kbd className="rounded border bg-sunken px-1.5 py-0.5 font-mono">{key}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}

function allCards(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(CARD)];
}

function chosenCard(): HTMLElement | null {
  return document.activeElement?.closest(CARD) ?? null;
}

/** With no cursor, it goes to where the last one stood. */
function move(by: number, lastPlace: number): void {
  const [cards, chosen] = [allCards(), chosenCard()];
  const place = chosen ? cards.indexOf(chosen) + by : lastPlace;
  const card = cards[Math.max(0, Math.min(place, cards.length - 1))];
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "start" });
}

function isMeantForSomethingElse(event: KeyboardEvent): boolean {
  const { ctrlKey, metaKey, altKey, isComposing, target } = event;
  const isTyping = target instanceof Element && target.matches("input, textarea, select");
  const hasDialog = document.querySelector("[role=dialog]") !== null;
  return ctrlKey || metaKey || altKey || isComposing || isTyping || hasDialog;
}
