import { gzipSync } from "node:zlib";
import { DAY_MS } from "@/lib/base";
import { dateAt, lines, pick, PRODUCTS, type SampleFile, scatter } from "./sample";

const APP_LOG_DAYS = 30;
const NGINX_ROTATIONS = 14;
const APP_LINES_A_DAY = 9600;
const REQUESTS_A_DAY = 1600;

const ERRORS = [
  "payments gateway timed out after 5000 ms, will retry",
  "mailer could not send the receipt: connection reset",
  "stock reservation failed: database is busy",
];
const BROWSERS = [
  "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
  "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148",
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/126.0.0.0",
];

export function logFiles(now: number): SampleFile[] {
  return [...appLogs(now), ...nginxLogs(now)];
}

function appLogs(now: number): SampleFile[] {
  const day = dayOfTraffic("YYYY-MM-DD", APP_LINES_A_DAY, (date, time, index) => {
    return `${date}T${time}Z ${appEvent(index)}`;
  });
  const earlier = Array.from({ length: APP_LOG_DAYS }, (_, index) => ({
    path: `var/log/app/app-${dateAt(now, index + 1)}.log`,
    content: day(dateAt(now, index + 1), 1 - scatter(index, 100) / 1000),
    ageDays: index + 0.5,
  }));
  const today = day(dateAt(now, 0), (now % DAY_MS) / DAY_MS);
  return [{ path: "var/log/app/app.log", content: today, ageDays: 0 }, ...earlier];
}

function appEvent(index: number): string {
  const request = `request=${scatter(index, 0xffffff).toString(16).padStart(6, "0")}`;
  const order = `order=${10_000 + scatter(index, 10_000)}`;
  if (index % 211 === 0) return `ERROR ${pick(ERRORS, index)} ${order} ${request}`;
  if (index % 67 === 0)
    return `WARN db slow query on orders took=${400 + scatter(index, 900)}ms ${request}`;
  if (index % 9 === 0) return `INFO checkout order placed and receipt queued ${order} ${request}`;
  const timing = `took=${8 + scatter(index, 120)}ms cache=${index % 4 ? "hit" : "miss"}`;
  return `INFO http GET /products/${pick(PRODUCTS, index)} status=200 ${timing} ${request}`;
}

function nginxLogs(now: number): SampleFile[] {
  const access = dayOfTraffic("DD/MMM/YYYY", REQUESTS_A_DAY, (date, time, index) => {
    const status = index % 320 === 0 ? 502 : index % 41 === 0 ? 404 : 200;
    const request = `"GET /products/${pick(PRODUCTS, index)} HTTP/1.1" ${status} ${2000 + scatter(index, 7000)}`;
    return `203.0.113.${1 + scatter(index, 250)} - - [${date}:${time} +0000] ${request} "-" "${pick(BROWSERS, index)}"`;
  });
  const errors = dayOfTraffic("YYYY/MM/DD", REQUESTS_A_DAY / 320, (date, time) => {
    return `${date} ${time} [error] 812#812: upstream closed the connection early, server: shop.example`;
  });
  const accessDate = (ageDays: number): string =>
    new Date(now - ageDays * DAY_MS).toUTCString().slice(5, 16).replaceAll(" ", "/");
  const soFar = (now % DAY_MS) / DAY_MS;
  return [
    { path: "var/log/nginx/access.log", content: access(accessDate(0), soFar), ageDays: 0 },
    {
      path: "var/log/nginx/error.log",
      content: errors(dateAt(now, 0).replaceAll("-", "/"), soFar),
      ageDays: 0,
    },
    ...Array.from({ length: NGINX_ROTATIONS }, (_, index) => ({
      path: `var/log/nginx/access.log.${index + 1}.gz`,
      content: gzipSync(access(accessDate(index + 1), 1 - scatter(index, 100) / 1000), {
        level: 1,
      }),
      ageDays: index + 0.5,
    })),
  ];
}

/**
 * Writes one day's lines, and returns a function that copies a share of them under a real date.
 * Stamping dates into bytes is many times quicker than writing each day anew.
 */
function dayOfTraffic(
  blankDate: string,
  count: number,
  line: (date: string, time: string, index: number) => string,
): (date: string, share: number) => Buffer {
  const text = lines(count, (index) => {
    return line(blankDate, new Date((index * DAY_MS) / count).toISOString().slice(11, 19), index);
  });
  const bytes = Buffer.from(text, "ascii");
  const blanks = Array.from(text.matchAll(new RegExp(blankDate, "g")), (match) => match.index);
  return (date, share) => {
    const kept = blanks.slice(0, Math.max(1, Math.ceil(count * share)));
    const copy = Buffer.from(bytes.subarray(0, text.indexOf("\n", kept.at(-1)) + 1));
    const stamp = Buffer.from(date);
    for (const offset of kept) copy.set(stamp, offset);
    return copy;
  };
}
