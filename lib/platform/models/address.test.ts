import { expect, it } from "vitest";
import { parseOllamaHost } from "./address";

it.each([
  ["example.com", "http://example.com:11434"],
  ["example.com:80", "http://example.com"],
  ["10.0.0.5:1234", "http://10.0.0.5:1234"],
  [":1234", "http://127.0.0.1:1234"],
  ["0.0.0.0", "http://127.0.0.1:11434"],
  ["::", "http://[::1]:11434"],
  ["::1", "http://[::1]:11434"],
  ["[::1]", "http://[::1]:11434"],
  ["[::1]:1234", "http://[::1]:1234"],
  ["http://example.com/", "http://example.com"],
  ["https://example.com/ollama/", "https://example.com/ollama"],
  ["example.com/ollama", "http://example.com:11434/ollama"],
  ["https://me:pw@example.com:8443", "https://me:pw@example.com:8443"],
])("reads OLLAMA_HOST=%s as %s", (value, url) => {
  expect(parseOllamaHost(value)).toBe(url);
});

it.each(["ftp://example.com", "example.com:99999", "two words"])("refuses %s", (value) => {
  expect(() => parseOllamaHost(value)).toThrow(/not an address/);
});
