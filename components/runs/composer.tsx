"use client";

import clsx from "clsx";
import { RadioGroup } from "radix-ui";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { startGroupRunAction, startRunAction } from "@/app/actions/runs";
import {
  ActionForm,
  Card,
  Field,
  Input,
  Select,
  Submit,
  Textarea,
  VERBATIM,
} from "@/components/ui";
import { plural } from "@/lib/base";

const KINDS = {
  task: {
    label: "Task",
    example: "free up disk space",
    hint: "The model plans commands from the host's rules, and the guard checks each one.",
  },
  command: {
    label: "Command",
    example: "du -sh var/*",
    hint: "Your own command goes through the same guard and approval. It needs no model.",
  },
};

interface ComposerProps {
  hosts: { id: number; name: string; mode: string; groupName: string | null }[];
  firstKind: keyof typeof KINDS;
}

export function Composer({ hosts, firstKind }: ComposerProps): ReactNode {
  const [kind, setKind] = useState(firstKind);
  const [group, setGroup] = useState<string>();
  const groupNames = hosts.flatMap(({ groupName }) => groupName ?? []).sort();
  const { label, example, hint } = KINDS[kind];
  return (
    <Card className="p-4">
      <ActionForm
        action={group ? startGroupRunAction : startRunAction}
        values={{ kind, ...(group && { group }) }}
        className="grid grid-cols-1 gap-3"
      >
        <div className="flex flex-wrap items-center justify-between gap-3">
          <RadioGroup.Root
            aria-label="What to start"
            value={kind}
            onValueChange={(value) => setKind(value as typeof kind)}
            className="flex shrink-0 rounded-md border bg-sunken p-0.5"
          >
            {Object.entries(KINDS).map(([value, option]) => (
              <RadioGroup.Item
                key={value}
                value={value}
                className="h-8.5 rounded border border-transparent px-3 font-medium text-muted data-[state=checked]:border-line-strong data-[state=checked]:bg-surface data-[state=checked]:text-ink md:h-6.5"
              >
                {option.label}
              </RadioGroup.Item>
            ))}
          </RadioGroup.Root>
          <Select
            name="hostId"
            aria-label="Host"
            className="max-w-full"
            onChange={({ target }) => setGroup(target.selectedOptions[0]?.dataset.group)}
          >
            {hosts.map(({ id, name, mode }) => (
              <option key={id} value={id}>
                {name} ({mode})
              </option>
            ))}
            {[...new Set(groupNames)].map((name) => (
              <option key={name} data-group={name}>
                Group {name} ({plural(groupNames.filter((it) => it === name).length, "host")})
              </option>
            ))}
          </Select>
        </div>
        {group && (
          <Field label="Size of a batch" hint="One goes first, and then this many at a time.">
            <Input
              name="batchSize"
              type="number"
              min={1}
              max={20}
              defaultValue={2}
              required
              className="max-w-24"
            />
          </Field>
        )}
        <Textarea
          name="text"
          aria-label={label}
          placeholder={`For example: ${example}`}
          required
          onKeyDown={submitOnEnter}
          className={clsx(kind === "command" && "font-mono")}
          {...(kind === "command" && VERBATIM)}
        />
        <div className="flex items-center justify-between gap-3">
          <p className="text-xs text-muted">{hint}</p>
          <Submit variant="primary">Start run</Submit>
        </div>
      </ActionForm>
    </Card>
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
