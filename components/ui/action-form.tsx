"use client";

import { CircleAlert, LoaderCircle } from "lucide-react";
import { unstable_rethrow } from "next/navigation";
import {
  createContext,
  type ReactNode,
  startTransition,
  use,
  useActionState,
  useEffect,
  useRef,
} from "react";
import { Button, type ButtonProps } from "./button";
import { ToastContext } from "./toasts";

export interface ActionResult {
  error?: string;
  value?: string;
}

export type Action = (form: FormData) => Promise<ActionResult>;

interface ActionFormProps {
  action: Action;
  /** Sent along with the fields. */
  values?: Record<string, string | number>;
  /** Shown once the action has succeeded. */
  done?: string;
  onDone?: (result: ActionResult) => void;
  /** For a form with no room of its own, or one that another person's action can take away. */
  errorsAsToast?: boolean;
  className?: string;
  children: ReactNode;
}

const UNREACHABLE = "Belay did not answer, so this may not have been done. Reload the page to see.";

const PendingContext = createContext(false);

/** A form that waits for the server's word, shows its error, and keeps what was typed. */
export function ActionForm(props: ActionFormProps): ReactNode {
  const { action, values = {}, done, onDone, errorsAsToast, className, children } = props;
  const toast = use(ToastContext);
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);

  const [result, submit, isPending] = useActionState(
    async (_: ActionResult | null, form: FormData): Promise<ActionResult> => {
      const answer = await action(form).catch((error: unknown): ActionResult => {
        unstable_rethrow(error);
        return { error: UNREACHABLE };
      });
      if (!answer.error) onDone?.(answer);
      else if (errorsAsToast || !isShown.current) toast(answer.error);
      return answer;
    },
    null,
  );

  return (
    <form
      className={className}
      action={submit}
      onSubmit={(event) => {
        // Left to itself, React would clear the fields even after an error.
        event.preventDefault();
        const form = new FormData(event.currentTarget, event.nativeEvent.submitter);
        if (!isPending) startTransition(() => submit(form));
      }}
    >
      {Object.entries(values).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <PendingContext value={isPending}>{children}</PendingContext>
      {!isPending && result?.error && !errorsAsToast && (
        <p
          role="alert"
          className="col-span-full flex basis-full gap-1.5 wrap-anywhere whitespace-pre-line text-bad"
        >
          <CircleAlert className="mt-0.5" /> {result.error}
        </p>
      )}
      {!isPending && result && !result.error && done && (
        <p role="status" className="self-center text-good">
          {done}
        </p>
      )}
    </form>
  );
}

export function Submit({ children, disabled, ...props }: ButtonProps): ReactNode {
  const isPending = use(PendingContext);
  return (
    <Button {...props} type="submit" disabled={disabled || isPending}>
      {isPending && <LoaderCircle className="motion-safe:animate-spin" />}
      {children}
    </Button>
  );
}

type ActionButtonProps = Pick<ActionFormProps, "action" | "values"> &
  ButtonProps & { label: string };

/** A form that is a single button. */
export function ActionButton({ action, values, label, ...button }: ActionButtonProps): ReactNode {
  return (
    <ActionForm action={action} values={values} errorsAsToast>
      <Submit {...button}>{label}</Submit>
    </ActionForm>
  );
}
