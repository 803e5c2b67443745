// Prisma's schema engine as WebAssembly, because the CLI's native one is a separate download.
import { readFileSync } from "node:fs";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import type { Migration } from "@/lib/platform/storage";

type Adapter = Awaited<ReturnType<PrismaLibSql["connect"]>>;

interface Bindings extends WebAssembly.ModuleImports {
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
  SchemaEngine: typeof SchemaEngine;
}

const BINDINGS = "@prisma/schema-engine-wasm/schema_engine_bg";

/** The engine sends whole scripts as one query, of which libsql would run the first statement. */
class ScriptRunningSqlite extends PrismaLibSql {
  override async connectToShadowDb(): Promise<Adapter> {
    const adapter = await super.connectToShadowDb();
    const executeOne = adapter.executeRaw.bind(adapter);
    adapter.executeRaw = (query) =>
      query.args.length > 0 ? executeOne(query) : adapter.executeScript(query.sql).then(() => 0);
    return adapter;
  }
}

async function loadEngine(): Promise<typeof SchemaEngine> {
  const bindings = (await import(BINDINGS)) as Bindings;
  const wasm = readFileSync(new URL("schema_engine_bg.wasm", import.meta.resolve(BINDINGS)));
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return bindings.SchemaEngine;
}

const Engine = await loadEngine();

type Target = Parameters<SchemaEngine["diff"]>[0]["from"];

function asTarget(schema: string): Target {
  return { tag: "schemaDatamodel", files: [{ path: "schema.prisma", content: schema }] };
}

/** The SQL that leads from SQLite's migrations to the schema, or null when they agree. */
export function diffMigrations(migrations: Migration[], schema: string): Promise<string | null> {
  return diff(schema, {
    tag: "migrations",
    baseDir: "prisma/migrations",
    shadowDbInitScript: "",
    lockfile: { path: "migration_lock.toml", content: 'provider = "sqlite"\n' },
    migrationDirectories: migrations.map(({ name, sql }) => ({
      path: name,
      migrationFile: { path: "migration.sql", content: { tag: "ok", value: sql } },
    })),
  });
}

/** The same from one PostgreSQL schema to another. No server is asked. */
export function diffSchemas(from: string, to: string): Promise<string | null> {
  return diff(to, asTarget(from));
}

async function diff(schema: string, from: Target): Promise<string | null> {
  const engine = await Engine.new(
    { datamodels: [["schema.prisma", schema]] },
    () => undefined,
    bindMigrationAwareSqlAdapterFactory(new ScriptRunningSqlite({ url: ":memory:" })),
  );
  const { exitCode, stdout } = await engine.diff({
    from,
    to: asTarget(schema),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : (stdout ?? "");
}
