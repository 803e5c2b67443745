import { z } from "zod";
import { appliedShape, applyConfig, applyInput, exportConfig } from "@/lib/operations/config";
import { nothing, type Route, route } from "../route";

export const CONFIG_ROUTES: Route[] = [
  route({
    method: "GET",
    path: "/config",
    summary: "Read the configuration, as the text of its YAML file",
    roles: ["admin"],
    input: nothing,
    output: z.object({ text: z.string() }),
    answer: async ({ ctx }) => ({ text: await ctx.db.$transaction(exportConfig) }),
  }),
  route({
    method: "POST",
    path: "/config",
    summary: "Apply a configuration file: all of it, or nothing",
    roles: ["admin"],
    input: applyInput,
    output: appliedShape,
    answer: ({ ctx, caller, input }) => applyConfig(ctx, caller, input),
  }),
];
