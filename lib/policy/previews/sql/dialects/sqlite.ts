import { type Dialect, inQuotes, literal } from "./dialect";

/** SQLite has no time limit of its own, so the client is ended instead. */
export const sqlite: Dialect = {
  quoteName: inQuotes('"'),
  confine: ({ sql }) => [sql],
  call(login, statements, withLocks) {
    // Without a write-ahead log, a reader's lock would keep every writer from committing.
    const withoutLocks = withLocks ? [] : ["-vfs", "unix-none"];
    const output = ["-batch", "-list", "-noheader"];
    return ["-readonly", ...withoutLocks, ...output, ...login, ...statements];
  },
  // One with a write-ahead log, whose readers keep no writer waiting.
  needsLocks: /unable to open database file/,
  server: `SELECT json_object('database', NULL, 'version', sqlite_version(),
    'hasForeignKeys', foreign_keys) FROM pragma_foreign_keys`,
  // A key that names no column of its parent means the primary key.
  links: `SELECT json_object('id', c.name || '.' || k.id, 'schema', 'main', 'name', c.name, 'column', k."from",
      'parentSchema', 'main', 'parent', p.name,
      'parentColumn', coalesce(k."to", (SELECT name FROM pragma_table_info(p.name) WHERE pk = k.seq + 1), 'rowid'),
      'onDelete', k.on_delete, 'onUpdate', k.on_update)
    FROM sqlite_master c JOIN pragma_foreign_key_list(c.name) k
    JOIN sqlite_master p ON p.type = 'table' AND p.name = k."table" COLLATE NOCASE
    WHERE c.type = 'table' ORDER BY k.seq`,
  table: ({
    parts,
  }) => `SELECT json_object('schema', 'main', 'name', t.name, 'rows', NULL, 'bytes', NULL,
      'key', (SELECT json_group_array(name) FROM pragma_table_info(t.name) WHERE pk > 0),
      'firesOn', (SELECT group_concat(substr(sql, 1, 
          coalesce(nullif(instr(replace(upper(sql), char(10), ' '), ' BEGIN '), 0), length(sql))), ' ')
        FROM sqlite_master WHERE type = 'trigger' AND tbl_name = t.name COLLATE NOCASE),
      'isFiltered', t.type = 'view', 'locksOnRead', 0)
    FROM sqlite_master t WHERE t.type IN ('table', 'view') AND t.name = ${literal(parts.at(-1) ?? "")} COLLATE NOCASE`,
  size: () => undefined,
  dropsByDeleting: true,
  lock: () => "the lock on the whole database, which stops other writers",
};
