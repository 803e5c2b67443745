import type { Action } from "../../effects";
import { acts } from "../spec";

/** Keywords and types that may come before a bracket, and functions that only compute or report. */
const HARMLESS = new Set(
  `select from where and or not in exists any all some as on using join lateral over filter by when
  then else case between like ilike having limit offset union intersect except distinct values array
  row group partition conflict explain materialized interval cast numeric decimal varchar char is if ifnull
  count sum avg min max round floor ceil ceiling abs trunc mod power sqrt stddev greatest least
  coalesce nullif string_agg array_agg json_agg jsonb_agg group_concat bool_and bool_or uniq total
  percentile_cont percentile_disc row_number rank dense_rank lag lead unnest generate_series
  array_length array_to_string cardinality length char_length octet_length lower upper left right
  substr substring substring_index trim replace regexp_replace split_part concat concat_ws position
  format quote_ident md5 hex typeof json_extract row_to_json to_json jsonb_pretty json_build_object
  now age extract date time datetime strftime date_trunc date_part date_format date_add date_sub
  datediff timediff timestampdiff to_char to_date to_timestamp from_unixtime unix_timestamp curdate
  year month day hour clock_timestamp today todate formatreadablesize uptime version sqlite_version
  database schema user current_user current_database current_schema current_setting connection_id
  txid_current_snapshot inet_server_addr inet_client_addr format_type to_regclass obj_description
  pg_size_pretty pg_size_bytes pg_database_size pg_relation_size pg_total_relation_size pg_table_size
  pg_indexes_size pg_tablespace_size pg_column_size pg_is_in_recovery pg_is_wal_replay_paused pg_is_xlog_replay_paused
  pg_current_wal_lsn pg_current_wal_insert_lsn pg_current_wal_flush_lsn pg_last_wal_receive_lsn
  pg_last_wal_replay_lsn pg_last_xact_replay_timestamp pg_wal_lsn_diff pg_walfile_name pg_ls_waldir
  pg_current_xlog_location pg_last_xlog_receive_location pg_last_xlog_replay_location
  pg_xlog_location_diff pg_postmaster_start_time pg_conf_load_time pg_backend_pid pg_blocking_pids
  pg_get_indexdef pg_get_viewdef pg_get_constraintdef pg_get_userbyid pg_get_expr mxid_age
  lpad rpad ltrim rtrim btrim initcap strpos instr locate starts_with regexp_match regexp_matches
  string_to_array first_value last_value ntile percent_rank variance log ln exp sign to_number timezone
  justify_interval make_interval sec_to_time time_to_sec timestampadd utc_timestamp julianday convert
  format_bytes json_object jsonb_build_object jsonb_array_length jsonb_typeof json_unquote to_jsonb
  inet_server_port pg_get_functiondef pg_get_triggerdef pg_table_is_visible pg_has_role col_description
  has_schema_privilege pg_tablespace_location pg_control_checkpoint pg_control_system
  pg_partition_tree pg_partition_ancestors pragma_foreign_key_list pragma_table_info parse_ident
  json_group_array json_quote pg_relation_filepath has_table_privilege has_database_privilege`.split(
    /\s+/,
  ),
);

const CHANGING: [RegExp, { act: Action }][] = [
  [/^pg_terminate_backend$/, acts("Ends connections to", "database", "outage")],
  [/^pg_cancel_backend$/, acts("Cancels queries in", "database")],
  [/^pg_drop_replication_slot$/, acts("Drops a replication slot of", "database", "data-loss")],
  [/^pg_promote$/, acts("Promotes", "database", "outage")],
  [
    /^(pg_(reload_conf|rotate_logfile|switch_(wal|xlog)|stat\w*_reset\w*|create_\w+|(wal|xlog)_replay_\w+)|(next|set)val)$/,
    acts("Changes", "database"),
  ],
];

/** What calling a function does. Any that is not listed may be the user's own, and do anything. */
export function judgeFunction(name: string): Action | "harmless" | "unknown" {
  if (HARMLESS.has(name)) return "harmless";
  return CHANGING.find(([pattern]) => pattern.test(name))?.[1].act ?? "unknown";
}
