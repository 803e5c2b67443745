import { getContext } from "@/lib/platform/context";

export async function GET(): Promise<Response> {
  try {
    await getContext().db.host.count();
    return Response.json({ status: "ok" });
  } catch (error) {
    console.error(error);
    return Response.json({ status: "database unavailable" }, { status: 503 });
  }
}
