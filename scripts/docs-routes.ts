// The reference of the API's routes, from the definitions that also serve them.
import { ROUTES } from "@/lib/edges/api";

const INTRODUCTION = `# API routes

Each route is under \`/api/v1\`, and is listed with the key roles that may call it. A key that is
limited to hosts is refused on routes marked †. See [the API](api.md) for fields, paging and errors.`;

export function describeRoutes(): string {
  const lines = ROUTES.map(
    ({ method, path, summary, roles, keepsToHosts }) =>
      `- \`${method} ${path}\`${keepsToHosts ? "" : "†"}: ${summary} (${roles.join(", ")})`,
  );
  return `${INTRODUCTION}\n\n${lines.join("\n")}`;
}
