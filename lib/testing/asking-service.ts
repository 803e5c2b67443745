import { once } from "node:events";
import { createServer } from "node:net";

/** A command that has a service do its work, which no rehearsal sees and no fence holds. */
export async function askingService(work: () => unknown) {
  const service = createServer((socket) => socket.end(void work()));
  await once(service.listen(0, "127.0.0.1").unref(), "listening");
  return `node -e 'net.connect(${service.address().port}, "127.0.0.1").resume()'`;
}
