import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { RuleBanners } from "@/components/rules/rule-banners";
import { BannerFold } from "@/components/shell/banner-fold";
import { Banners } from "@/components/shell/banners";
import { Live } from "@/components/shell/live";
import { Sidebar } from "@/components/shell/sidebar";
import { TitleCount } from "@/components/shell/title-count";
import { findPressing } from "@/lib/insight/views";
import { ruleNotices } from "@/lib/policy/rulebook";

export default async function Dashboard({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { ctx, actor, mayAct } = await requireCaller();
  const pressing = await findPressing(ctx.db);
  const notices = await ruleNotices(ctx);
  return (
    <div className="md:flex">
      <a href="#content" className="fixed z-50 m-2 rounded bg-surface p-2 not-focus:sr-only">
        Skip to the content
      </a>
      <TitleCount waiting={pressing.waiting} />
      <Sidebar actor={actor} pressing={pressing} />
      <main
        id="content"
        className="mx-auto w-full max-w-5xl min-w-0 space-y-6 p-4 pb-24 [overflow-anchor:none] has-data-wide:max-w-7xl md:p-8"
      >
        <Live>
          <BannerFold>
            <Banners pressing={pressing} mayAct={mayAct} />
            {notices.map((notice) => (
              <RuleBanners key={notice.host.id} notice={notice} />
            ))}
          </BannerFold>
          {children}
        </Live>
      </main>
    </div>
  );
}
