import { follow } from "@/app/_lib/session";
import { finishSso } from "@/lib/operations/access";
import { getContext } from "@/lib/platform/context";

/** Where the provider sends people back to. */
export function GET(request: Request): Promise<Response> {
  return follow(finishSso(getContext(), request));
}
