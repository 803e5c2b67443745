// A device file's major and minor number are stored as one, packed as its system does it.
import { type KeptFile, kindOf } from "./entry";

/** As on Linux. */
export function packDevice(major: number, minor: number): number {
  return (minor >>> 8) * 2 ** 20 + major * 2 ** 8 + (minor & 0xff);
}

/** What `mknod` takes after the name. */
export function describeDevice(file: KeptFile, platform: NodeJS.Platform): string[] {
  const { device = 0 } = file;
  const numbers =
    platform === "darwin"
      ? [device >>> 24, device & 0xffffff]
      : [(device >>> 8) & 0xfff, (device & 0xff) | ((device >>> 12) & 0xfff00)];
  return [kindOf(file) === "block device" ? "b" : "c", ...numbers.map(String)];
}
