import { expect, test } from "vitest";
import { toPublicUrl } from "./address";
import { clientOf, findRefusal } from "./front-door";

const PUBLIC = "https://belay.example.com";
const host = "127.0.0.1:7420";

test.each([
  ["a plain request", "GET", { host }],
  ["a post from its own page", "POST", { host: "localhost:7420", origin: "http://localhost:7420" }],
  ["a post through a proxy", "POST", { host, origin: PUBLIC, "sec-fetch-site": "same-origin" }],
  ["its public name", "GET", { host: "belay.example.com" }],
  ["IPv6 loopback", "GET", { host: "[::1]:7420" }],
  [
    "a link from a chat",
    "GET",
    { host, "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" },
  ],
])("%s passes", (_, method, headers) => {
  expect(findRefusal(method, headers, PUBLIC)).toBeNull();
});

test.each([
  ["a post from another site", "POST", { host, origin: "https://other.example" }],
  ["a post from another port", "POST", { host, origin: "http://127.0.0.1:8080" }],
  ["a post that hides its origin", "POST", { host, origin: "null" }],
  ["a post with no origin", "POST", { host }],
  [
    "another site's fetch",
    "GET",
    { host, "sec-fetch-site": "same-site", "sec-fetch-mode": "no-cors" },
  ],
  ["a stranger's name for this machine", "GET", { host: "other.example:7420" }],
  ["a request with no host", "GET", {}],
])("%s is refused", (_, method, headers) => {
  expect(findRefusal(method, headers, PUBLIC)).toContain(PUBLIC);
});

test("links use the public URL, or else the listening address", () => {
  expect(toPublicUrl("HTTPS://Belay.example.com/", "127.0.0.1", 1)).toBe(PUBLIC);
  expect(toPublicUrl(undefined, "::1", 7420)).toBe("http://[::1]:7420");
  for (const wrong of ["belay.example.com", `${PUBLIC}/belay`, "ftp://example.com"]) {
    expect(() => toPublicUrl(wrong, "127.0.0.1", 1)).toThrow("--public-url needs");
  }
});

test.each([
  ["https://belay.example", "127.0.0.1", "10.9.9.9, 192.0.2.7", "192.0.2.7"],
  ["https://belay.example", "127.0.0.1", undefined, "127.0.0.1"],
  ["https://belay.example", "192.0.2.1", "192.0.2.7", "192.0.2.1"],
  ["http://127.0.0.1:7420", "127.0.0.1", "192.0.2.7", "127.0.0.1"],
])(
  "at %s, a request from %s that is forwarded for %s counts as from %s",
  (url, remoteAddress, forwarded, client) => {
    expect(
      clientOf({ socket: { remoteAddress }, headers: { "x-forwarded-for": forwarded } }, url),
    ).toBe(client);
  },
);
