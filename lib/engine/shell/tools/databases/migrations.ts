// Migration tools run the project's code, so they stay unknown. This adds what each is meant to do.
import type { Call } from "../../context";
import type { Action } from "../../effects";
import { nameOf } from "../../paths";
import type { Thing } from "../../vocabulary";
import { byName, named } from "../choices";
import { perform } from "../perform";

const DATABASE: Thing = { kind: "database", name: null };
const TABLE: Thing = { kind: "table", name: null };

/** Gravest first. */
const ACTIONS = {
  drops: deleting("Drops every table of the", DATABASE, { kind: "table", name: "*" }),
  empties: deleting("Deletes every row of the", { kind: "all row", name: "*" }),
  reverts: deleting("Undoes migrations, which drops their tables and columns from the", TABLE),
  forces: deleting("Drops the tables and columns that the schema lacks from the", TABLE),
  migrates: { verb: "Changes the", resource: "database", things: [DATABASE] },
} satisfies Record<string, Action>;

/** Each pattern is looked for among the arguments, as whole words. */
type Commands = Partial<Record<keyof typeof ACTIONS, RegExp>>;

const MIGRATORS = byName<Commands>({
  prisma: {
    drops: /migrate reset|db push .*--force-reset/,
    forces: /db push .*--accept-data-loss/,
    migrates: /migrate (dev|deploy|resolve)|db (push|seed|execute)/,
  },
  "alembic flask": { reverts: /downgrade/, migrates: /upgrade|stamp/ },
  "rails rake": {
    drops: /db:(drop|reset|purge|migrate:reset|(schema|structure):load|setup)(:\w+)?/,
    empties: /db:(truncate_all|seed:replant)/,
    reverts: /db:(rollback|migrate:(down|redo))(:\w+)?|db:migrate .*VERSION=0/,
    migrates: /db:(migrate(?!:status)(:\w+)*|create(:\w+)?|seed|prepare|fixtures:load)/,
  },
  "manage.py django-admin": {
    drops: /reset_(db|schema)/,
    empties: /flush/,
    reverts: /migrate .*zero/,
    migrates: /migrate|loaddata/,
  },
  "artisan sail": {
    drops: /migrate:(fresh|refresh|reset)|db:wipe/,
    reverts: /migrate:rollback/,
    migrates: /migrate|db:seed/,
  },
  "drizzle-kit": { forces: /push(:\w+)? .*--force/, migrates: /push(:\w+)?|migrate/ },
  flyway: { drops: /clean/, reverts: /undo/, migrates: /migrate|baseline|repair/ },
  liquibase: { drops: /drop-?[aA]ll/, reverts: /rollback(-?[cC]ount)?/, migrates: /update/ },
  supabase: {
    drops: /db reset|projects delete|stop .*--no-backup/,
    reverts: /migration down/,
    migrates: /db push|migration (up|repair)/,
  },
  "knex sequelize sequelize-cli typeorm": {
    drops: /(db|schema):drop/,
    reverts: /migrate:(rollback|down)|db:migrate:undo(:all)?|migration:revert/,
    migrates: /migrate:(latest|up)|db:migrate|migration:run|schema:sync/,
  },
  mix: { drops: /ecto\.(drop|reset)/, reverts: /ecto\.rollback/, migrates: /ecto\.migrate/ },
});
const ONLY_SHOWS = /^help | --(help|sql|pretend|dry-run|plan)( |$)/;

export function migrates(name: string): boolean {
  return MIGRATORS.has(name);
}

export function noteMigration(call: Call, [program = "", ...args]: string[]): void {
  const commands = MIGRATORS.get(nameOf(program));
  // A word with a space in it is a message or a query, and names no command.
  const line = commands ? args.filter((it) => !/\s/.test(it)).join(" ") : "";
  if (!line || ONLY_SHOWS.test(line)) return;
  for (const [kind, act] of Object.entries(ACTIONS)) {
    const pattern = commands?.[kind as keyof Commands];
    if (!pattern || !new RegExp(`(^| )(${pattern.source})( |$)`).test(line)) continue;
    const tables = named("table", kind === "drops" || kind === "empties" ? ["*"] : []);
    return perform(call, { act }, [], { targets: [...named("database", []), ...tables] });
  }
}

function deleting(verb: string, ...things: Thing[]): Action {
  return { verb, resource: "database", harm: "data-loss", deeds: { does: ["delete"] }, things };
}
