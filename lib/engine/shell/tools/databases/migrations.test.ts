import { expect, it } from "vitest";
import { block, scratchServer } from "@/lib/testing/guard";

const PROJECT = {
  "package.json": { text: '{ "scripts": { "fresh": "prisma migrate reset" } }' },
  Makefile: { text: "fresh:\n\tphp artisan migrate:fresh\n" },
};
const check = (command: string): ReturnType<ReturnType<typeof scratchServer>["check"]> =>
  scratchServer(PROJECT, block("deny: delete tables, databases, rows")).check(command);

it.each([
  "pnpm prisma migrate reset",
  "node_modules/.bin/prisma db push --accept-data-loss",
  "npm run fresh",
  "make fresh",
  "uv run alembic -c db.ini downgrade -1",
  "venv/bin/python3 -m alembic downgrade 1a2b",
  "flask db downgrade",
  "bin/rails db:drop db:create",
  "bundle exec rake db:rollback",
  "python manage.py flush --noinput",
  "uv run manage.py migrate orders zero",
  "django-admin reset_db",
  "docker compose exec -T web php artisan db:wipe",
  "sail artisan migrate:refresh",
  "bunx drizzle-kit@latest push --force",
  "flyway -url=jdbc:h2:shop clean",
  "liquibase drop-all",
  "supabase db reset --linked",
  "knex migrate:rollback",
  "sequelize db:drop",
  "typeorm schema:drop",
  "mix ecto.reset",
])("deletes data: %s", async (command) => {
  const { verdict, labels, why } = await check(command);
  expect(verdict, why).toBe("deny");
  expect(labels).toContain("data-loss");
});

it.each([
  "npx prisma migrate deploy",
  "alembic upgrade head",
  "rails db:migrate",
  "./manage.py migrate",
  "php artisan migrate --force",
  "drizzle-kit push",
  "flyway migrate",
  "supabase db push",
])("changes the database: %s", async (command) => {
  const { verdict, summary } = await check(command);
  expect([verdict, summary]).toEqual(["ask", expect.stringMatching(/^Changes the database;/)]);
});

it.each([
  "alembic downgrade -1 --sql",
  "alembic revision -m 'allow a downgrade'",
  "php artisan help migrate:fresh",
  "rails db:migrate:status",
])("only runs the project's code: %s", async (command) => {
  const { verdict, labels } = await check(command);
  expect([verdict, labels]).toEqual(["ask", ["unknown"]]);
});
