import { download, forCaller } from "@/app/_lib/caller";
import { rowId } from "@/lib/base";
import { exampleJudge } from "@/lib/engine/guard";
import { toTurtle } from "@/lib/engine/rules";
import { RULED_HOSTS } from "@/lib/platform/db";
import { rulesInForce } from "@/lib/policy/rulebook";

/** The rule graph of a host, as a Turtle file. */
export function GET(
  request: Request,
  { params }: { params: Promise<{ hostId: string }> },
): Promise<Response> {
  return forCaller(request, async (ctx) => {
    const { data: id } = rowId.safeParse((await params).hostId);
    const host = id && (await ctx.db.host.findUnique({ where: { id, ...RULED_HOSTS } }));
    if (!host) return Response.json({ error: "There is no such host." }, { status: 404 });
    const { rules } = await rulesInForce(ctx, host);
    return download("rules.ttl", "text/turtle", () => toTurtle(rules, exampleJudge(rules)));
  });
}
