// Answers one AdmissionReview. Whatever goes wrong, the answer is no.
import { z } from "zod";
import { isBelayError, messageOf, oneLine } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import type { Admission, Admitted } from "@/lib/operations/cluster";
import { type AdmissionRequest, admissionRequest, readRequest } from "./read-request";
import { accountOf, type Governed } from "./rule-sets";

interface Reviewing {
  context: string;
  /** The operator's own. */
  namespace: string;
  /** Undefined until the RuleSets have been read. */
  governed?: Governed;
  admission: Admission;
}

const review = z.object({ request: admissionRequest });
const LONGEST_WARNING = 250;

export async function answerReview(
  body: unknown,
  reviewing: Reviewing,
): Promise<object | undefined> {
  const request = review.safeParse(body).data?.request;
  if (!request) return undefined;
  const { isAllowed, message } = await decide(request, reviewing).catch((error: unknown) => {
    if (!isBelayError(error)) console.error(error);
    return {
      isAllowed: false,
      message: `Belay could not check this. ${maskText(messageOf(error))}`,
    };
  });
  const said = isAllowed
    ? { warnings: message ? [oneLine(message).slice(0, LONGEST_WARNING)] : [] }
    : { status: { code: 403, reason: "Forbidden", message } };
  const response = { uid: request.uid, allowed: isAllowed, ...said };
  return { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response };
}

async function decide(
  request: AdmissionRequest,
  { governed, admission, ...own }: Reviewing,
): Promise<Admitted> {
  const { username } = request.userInfo;
  const account = accountOf(username);
  if (!account) return { isAllowed: true };
  const host = governed?.get(username);
  // The API server, or another replica, has seen a change of the RuleSets that this one has not.
  if (!host)
    return { isAllowed: false, message: "Belay is reading its RuleSets. Try again in a moment." };
  const read = readRequest(request, own);
  return read ? admission.admit({ ...read, host, account }) : { isAllowed: true };
}
