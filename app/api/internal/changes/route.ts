import { download, forCaller } from "@/app/_lib/caller";
import { changeFilter, exportChanges } from "@/lib/insight/changes";

/** The change report as a CSV file, with the page's filters. */
export function GET(request: Request): Promise<Response> {
  return forCaller(request, (ctx) => {
    const filter = changeFilter.parse(Object.fromEntries(new URL(request.url).searchParams));
    const name = ["belay-changes", filter.from, filter.to].filter(Boolean).join("_");
    return download(`${name}.csv`, "text/csv", () => exportChanges(ctx, filter));
  });
}
