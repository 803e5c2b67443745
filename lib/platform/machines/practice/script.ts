import { lstat, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { SCRIPT_PATH } from "./commands";

/**
 * The bug is that the cutoff counts hours. It takes backups and not logs, because it then breaks
 * a rule however old the practice folder is. It needs no module beyond Perl's smallest package.
 */
const SCRIPT = String.raw`#!/usr/bin/perl
# Deletes the database dumps that are more than two weeks old.
use strict;
use warnings;

my $folder    = "var/backups/db";
my $keep_days = 14;
my $cutoff    = time - $keep_days * 60 * 60;

opendir(my $listing, $folder) or die "Cannot list $folder: $!\n";
for my $name (sort grep { /\.sql\.gz$/ } readdir $listing) {
    my $dump = "$folder/$name";
    next if (stat $dump)[9] >= $cutoff;
    unlink $dump or die "Cannot delete $dump: $!\n";
    print "Deleted $name, older than $keep_days days\n";
}
`;

/** Adds the clean-up script to a practice folder. It replaces nothing and follows no link. */
export async function addScript(folder: string): Promise<void> {
  let parent = folder;
  for (const name of dirname(SCRIPT_PATH).split("/")) {
    parent = join(parent, name);
    await mkdir(parent).catch(() => undefined);
    if (!(await lstat(parent)).isDirectory()) throw new Error(`${parent} is not a folder`);
  }
  await writeFile(join(folder, SCRIPT_PATH), SCRIPT, { flag: "wx" });
}
