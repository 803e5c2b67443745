import { follow, ownPath } from "@/app/_lib/session";
import { startSso } from "@/lib/operations/access";
import { getContext } from "@/lib/platform/context";

/** Reached by a link, as the pages' policy lets no form lead to another site. */
export function GET(request: Request): Promise<Response> {
  const query = new URL(request.url).searchParams;
  return follow(startSso(getContext(), request, ownPath(query.get("next")), query.has("again")));
}
