import { redirect } from "next/navigation";
import { requireCaller } from "@/app/_lib/caller";

export default async function FrontPage(): Promise<never> {
  await requireCaller();
  redirect("/overview");
}
