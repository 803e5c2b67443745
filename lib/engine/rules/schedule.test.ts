import { expect, it } from "vitest";
import { parseRules } from "./parse";
import { isOnSchedule, parseSchedule } from "./schedule";

it.each([
  ["Sat-Sun 02:00-05:00 Europe/Berlin", "2026-01-03T01:00Z", true],
  ["Sat-Sun 02:00-05:00 Europe/Berlin", "2026-01-03T04:00Z", false],
  ["Sat-Sun 02:00-05:00 Europe/Berlin", "2026-01-05T02:00Z", false],
  ["Sat-Sun 02:00-05:00 Europe/Berlin", "2026-07-04T00:00Z", true],
  ["Sat-Sun 02:00-05:00 Europe/Berlin", "2026-03-29T03:00Z", false],
  ["Sun 02:00-03:00 Europe/Berlin", "2026-10-25T00:30Z", true],
  ["Sun 02:00-03:00 Europe/Berlin", "2026-10-25T01:30Z", true],
  ["Sun 22:00-06:00 UTC", "2026-01-05T05:59Z", true],
  ["Sun 22:00-06:00 UTC", "2026-01-04T05:59Z", false],
  ["friday – Mon, Wed UTC", "2026-01-05T00:00Z", true],
  ["friday – Mon, Wed UTC", "2026-01-06T00:00Z", false],
  ["9:00-10:00 or Sat Asia/Kolkata", "2026-01-06T03:30Z", true],
  ["2026-12-24 to 2027-01-02 Europe/Berlin", "2026-12-23T23:00Z", true],
  ["2026-12-24 to 2027-01-02 Europe/Berlin", "2027-01-02T22:59Z", true],
  ["2026-12-24 to 2027-01-02 Europe/Berlin", "2027-01-02T23:00Z", false],
  ["2026-12-24 18:00 to 2026-12-27 08:00 UTC", "2026-12-24T17:59Z", false],
  ["2026-12-24 UTC", "2026-12-24T23:59Z", true],
])("%s at %s is %s", (value, time, expected) => {
  expect(isOnSchedule(parseSchedule({ value }), Date.parse(time))).toBe(expected);
});

it.each([
  ["- freeze: 2026-12-24 to 2027-01-02", /line 2: .* no time zone .* Europe\/Berlin/],
  ["- freeze: Sat EST", /no time zone/],
  ["- freeze: Sat Europe/Berlim", /no time zone/],
  ["- freeze: UTC", /not clear/],
  ["- freeze: 2026-02-30 UTC", /not clear/],
  ["- freeze: 2027-01-02 to 2026-12-24 UTC", /the start first/],
  ["- freeze: 2026-12-24 18:00 UTC", /not clear/],
  ["- freeze: Sat,Sum UTC", /not clear/],
  ["- only_run: reboot\n  during: 02:00-25:00 UTC", /line 3: .* not clear/],
  ["- only_run: reboot\n  during: 02:00-02:00 UTC", /not clear/],
  ["- only_run: reboot", /not complete. Add during or while_active/],
  ["- only_run: reboot\n  when_free_below: 15%", /line 3: .* "15% on \/var"/],
  ["- only_change: /var\n  when_free_below: 15", /such as 15%/],
  ["- only_change: /var\n  when_free_below: 150%", /such as 15%/],
  ["- only_change: /var\n  while_active: pg*", /one name in full/],
  ["- protect_service: nginx, redis", /line 2: .* one statement for each service/],
  ["- protect_bucket: s3://backups/daily", /not the name of one bucket/],
])("names the mistake in %j", (body, message) => {
  expect(() => parseRules(`\`\`\`belay\n${body}\n\`\`\``, "/AGENTS.md")).toThrow(message);
});
