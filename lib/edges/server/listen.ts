import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { BelayError, messageOf, systemCode } from "@/lib/base";

export async function listen(host: string, port: number): Promise<Server> {
  const server = createServer();
  try {
    await once(server.listen(port, host), "listening");
    return server;
  } catch (cause) {
    const message =
      systemCode(cause) === "EADDRINUSE"
        ? `Port ${port} is in use, perhaps by another Belay. Stop that, or choose another with --port.`
        : `Belay cannot listen on ${host} port ${port} (${messageOf(cause)}). Check --host and --port.`;
    throw new BelayError("unavailable", message, { cause });
  }
}
