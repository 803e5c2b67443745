import clsx from "clsx";
import type { ReactNode } from "react";
import { TINT, type Tone, VERBATIM } from "@/components/ui";

interface TextPaneProps {
  text: string;
  /** By line. */
  tones: Map<number, Tone>;
  onChange(text: string): void;
}

const TYPE = "font-mono text-base/6 wrap-anywhere whitespace-pre-wrap md:text-xs/5";

/** A textarea over an unseen copy of its text, which gives it its height, line numbers and tints. */
export function TextPane({ text, tones, onChange }: TextPaneProps): ReactNode {
  return (
    <div className="max-h-[50vh] overflow-y-auto rounded-lg border border-line-strong bg-surface focus-within:border-accent lg:max-h-[calc(100vh-8rem)]">
      <div className="relative min-h-64 py-2">
        {text.split("\n").map((line, index) => {
          const tone = tones.get(index + 1);
          return (
            <div
              key={index}
              id={`L${index + 1}`}
              aria-hidden
              className={clsx(
                "flex scroll-my-24 pr-2 target:bg-accent-tint",
                TYPE,
                tone && TINT[tone],
              )}
            >
              <span className="w-12 shrink-0 pr-3 text-right text-xs/[inherit] text-muted">
                {index + 1}
              </span>
              <span className="invisible min-w-0">{line}</span>
            </div>
          );
        })}
        <textarea
          aria-label="Rules"
          value={text}
          onChange={(event) => onChange(event.target.value)}
          className={clsx(
            "absolute inset-0 size-full resize-none overflow-hidden py-2 pr-2 pl-12 outline-none",
            TYPE,
          )}
          {...VERBATIM}
        />
      </div>
    </div>
  );
}
