#include "exec/sql/dialect.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

// In upper case, Sluice maps each code point to one, so ß is first made its capital.
constexpr Dialect kDialects[] = {
    {.name = "postgres",
     .name_quote = '"',
     .quoting = Dialect::Quoting::Postgres,
     .regex = Dialect::Regex::Posix,
     .overflows_to_null = false,
     .rounds_decimals = false,
     .is_nan = "$1 = 'NaN'",
     .nan_as_null = "nullif($1, 'NaN')",
     .as_text = "CAST($1 AS text)",
     .date_as_text = "(to_json($1) #>> '{}')",
     .as_double = "CAST($1 AS double precision)",
     .as_single = "CAST($1 AS real)",
     .as_wide = "CAST($1 AS numeric)",
     .has_no_fraction = "scale(CAST($1 AS numeric)) = 0",
     .by_code_point = "($1 COLLATE \"C\")",
     .lower = "(lower($1 COLLATE pg_c_utf8) COLLATE \"C\")",
     .upper = "(upper(replace($1, 'ß', 'ẞ') COLLATE pg_c_utf8) COLLATE \"C\")",
     .search = "($1 ~ $2)",
     .instant_literal = "TIMESTAMPTZ '$1Z'",
     .wall_literal = "TIMESTAMP '$1'",
     .as_wall = "($1 AT TIME ZONE 'UTC')",
     .date_as_wall = "CAST($1 AS timestamp)",
     .as_micros = "(extract(epoch FROM $1) * 1000000)",
     .utc_to_zone = "($1 AT TIME ZONE 'UTC' AT TIME ZONE $2)",
     .zone_to_utc = "",  // It reads an hour that occurs twice as the later one.
     .days_between = "($1 - $2)",
     .add_days = "($1 + CAST($2 AS integer))",
     .seconds_literal = "INTERVAL '$1 seconds'",
     .months_literal = "INTERVAL '$1 months'",
     .iso_weekday = "extract(ISODOW FROM $1)",
     .clock_seconds = "CAST(extract(SECOND FROM $1) AS numeric)",
     // Its epoch gives a year 365.25 days, where it otherwise has twelve months of 30.
     .duration_seconds = "CAST(extract(EPOCH FROM $1) - extract(YEAR FROM $1) * 453600 AS numeric)",
     .start_of_long_unit = "date_trunc('$2', $1)",
     .start_of_short_unit = "date_trunc('$2', $1)",
     // Its lists are read as JSON.
     .any_element = "",
     .each_element = "",
     .flatten = "",
     .by_content = "CAST(ROW($1) AS text)",
     .joined = "string_agg($1, ' ')",
     .is_spelled = "($1 = $2)"},
    {.name = "duckdb",
     .name_quote = '"',
     .quoting = Dialect::Quoting::Standard,
     .regex = Dialect::Regex::Re2,
     .overflows_to_null = false,
     .rounds_decimals = false,
     .is_nan = "isnan($1)",
     .nan_as_null = "CASE WHEN NOT isnan($1) THEN $1 END",
     .as_text = "CAST($1 AS VARCHAR)",
     .date_as_text = "CAST($1 AS VARCHAR)",
     .as_double = "CAST($1 AS DOUBLE)",
     .as_single = "CAST($1 AS FLOAT)",
     .as_wide = "CAST($1 AS DECIMAL(38, 0))",
     .has_no_fraction = "",
     .by_code_point = "$1",
     .lower = "lower($1)",
     .upper = "upper($1)",
     .search = "regexp_matches($1, $2)",
     .instant_literal = "TIMESTAMPTZ '$1Z'",
     .wall_literal = "TIMESTAMP '$1'",
     .as_wall = "make_timestamp(epoch_us($1))",
     .date_as_wall = "CAST($1 AS TIMESTAMP)",
     .as_micros = "epoch_us($1)",
     .utc_to_zone = "($1 AT TIME ZONE 'UTC' AT TIME ZONE $2)",
     .zone_to_utc = "",
     .days_between = "($1 - $2)",
     .add_days = "($1 + CAST($2 AS INTEGER))",
     .seconds_literal = "INTERVAL '$1 seconds'",
     .months_literal = "INTERVAL '$1 months'",
     .iso_weekday = "extract(ISODOW FROM $1)",
     .clock_seconds = "(CAST(extract(MICROSECONDS FROM $1) AS DECIMAL(8, 0)) * 0.000001)",
     .duration_seconds = "(CAST(epoch_us($1) AS DECIMAL(19, 0)) * 0.000001)",
     .start_of_long_unit = "CAST(date_trunc('$2', $1) AS TIMESTAMP)",
     .start_of_short_unit = "date_trunc('$2', $1)",
     .any_element = "(len([1 FOR $2 IN $1 IF $3]) > 0)",
     .each_element = "[$3 FOR $2 IN $1]",
     .flatten = "flatten($1)",
     .by_content = "CAST(ROW($1) AS VARCHAR)",
     .joined = "string_agg($1, ' ')",
     .is_spelled = "(CAST($1 AS VARCHAR) = $2)"},
    {.name = "spark",
     .name_quote = '`',
     .quoting = Dialect::Quoting::Spark,
     .regex = Dialect::Regex::Java,
     .overflows_to_null = true,
     .rounds_decimals = true,
     .is_nan = "isnan($1)",
     .nan_as_null = "CASE WHEN NOT isnan($1) THEN $1 END",
     .as_text = "CAST($1 AS STRING)",
     .date_as_text = "CAST($1 AS STRING)",
     .as_double = "CAST($1 AS DOUBLE)",
     .as_single = "CAST($1 AS FLOAT)",
     .as_wide = "CAST($1 AS DECIMAL(20, 0))",
     .has_no_fraction = "",
     .by_code_point = "$1",
     .lower = "lower(translate($1, 'İΣ', 'iσ'))",
     .upper = "upper(replace($1, 'ß', 'ẞ'))",
     .search = "($1 RLIKE $2)",
     .instant_literal = "TIMESTAMP '$1Z'",
     .wall_literal = "TIMESTAMP_NTZ '$1'",
     .as_wall = "(TIMESTAMP_NTZ '1970-01-01 00:00:00' + unix_micros($1) * INTERVAL '0.000001' SECOND)",
     .date_as_wall = "CAST($1 AS TIMESTAMP_NTZ)",
     .as_micros = "((CAST(unix_date(CAST($1 AS DATE)) AS BIGINT) * 1440 + hour($1) * 60 + minute($1)) * 60000000 + "
                  "CAST(extract(SECOND FROM $1) * 1000000 AS BIGINT))",
     .utc_to_zone = "convert_timezone('UTC', $2, $1)",
     .zone_to_utc = "convert_timezone($2, 'UTC', $1)",
     .days_between = "datediff($1, $2)",
     .add_days = "date_add($1, CAST($2 AS INT))",
     .seconds_literal = "INTERVAL '$1' SECOND",
     .months_literal = "INTERVAL '$1' MONTH",
     .iso_weekday = "(weekday($1) + 1)",
     .clock_seconds = "extract(SECOND FROM $1)",
     .duration_seconds = "CAST(CAST($1 AS INTERVAL DAY TO SECOND) AS DECIMAL(20, 6))",
     // Its date_trunc would go through the session's time zone.
     .start_of_long_unit = "CAST(trunc(CAST($1 AS DATE), '$2') AS TIMESTAMP_NTZ)",
     .start_of_short_unit = "($1 - make_dt_interval(0, 0, 0, $3))",
     .any_element = "exists($1, $2 -> $3)",
     .each_element = "transform($1, $2 -> $3)",
     .flatten = "flatten(filter($1, $2 -> $2 IS NOT NULL))",
     .by_content = "to_json(struct($1), map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', "
                   "'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timeZone', 'UTC'))",
     .joined = "concat_ws(' ', collect_list($1))",
     .is_spelled = "(CAST($1 AS STRING) = $2)"}};

/// Those that any of the dialects will not take as a bare name.
constexpr std::string_view kReservedWords =
    " all analyse analyze and anti any array as asc asof asymmetric at authorization between binary both by case"
    " cast check collate collation column concurrently constraint create cross current_catalog current_date"
    " current_role current_schema current_time current_timestamp current_user default deferrable desc describe"
    " distinct do else end escape except execute false fetch filter for foreign freeze from full glob grant group"
    " having ilike in initially inner intersect interval into is isnull join lambda lateral leading left like limit"
    " localtime localtimestamp minus natural not notnull null offset on only or order outer overlaps pivot placing"
    " positional primary qualify recursive references returning right select semi session_user show similar some"
    " summarize symmetric system_user table tablesample then time to trailing true union unique unknown unpack"
    " unpivot user using variadic verbose when where window with ";

/// In the standard's quotes, where a quote is doubled.
std::string enclosed(std::string_view text, char quote_mark) {
  std::string out(1, quote_mark);
  for (const char c : text) out.append(c == quote_mark ? 2 : 1, c);
  return out + quote_mark;
}

/// In single quotes, with a backslash before each quote and backslash.
std::string escaped(std::string_view text) {
  std::string out = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') out += '\\';
    out += c;
  }
  return out + "'";
}

std::string without_spark_variables(std::string sql) {
  for (size_t at = sql.find("${"); at != std::string::npos; at = sql.find("${", at)) sql.replace(at, 2, "$\\u007B");
  return sql;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool has_zero_byte(std::string_view text) { return text.find('\0') != std::string_view::npos; }

}  // namespace

std::string Dialect::quote_name(std::string_view text) const {
  // A name has no escapes.
  const bool names_variable = quoting == Quoting::Spark && contains(text, "${");
  if (has_zero_byte(text) || names_variable) fail("{} cannot be given the name {}", name, quote(text));
  return enclosed(text, name_quote);
}

std::string Dialect::quote_text(std::string_view text) const {
  if (has_zero_byte(text)) throw Untranslatable{"text with a zero byte"};
  switch (quoting) {
    case Quoting::Standard:
      return enclosed(text, '\'');
    case Quoting::Postgres:
      return contains(text, "\\") ? "E" + escaped(text) : enclosed(text, '\'');
    case Quoting::Spark:
      return without_spark_variables(escaped(text));
  }
  unreachable();
}

std::string Dialect::plain_name(std::string_view text) const {
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || is_digit(c) || c == '_'; };
  const bool is_word = !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_plain);
  const bool needs_quotes = !is_word || contains(kReservedWords, format(" {} ", text));
  return needs_quotes ? quote_name(text) : std::string(text);
}

std::string fill_in(std::string_view pattern, const std::vector<std::string>& args, std::string_view what) {
  if (pattern.empty()) throw Untranslatable{std::string(what)};
  std::string out;
  for (size_t at = pattern.find('$'); at != std::string_view::npos; at = pattern.find('$')) {
    const size_t position = pattern.at(at + 1) - '1';
    out.append(pattern.substr(0, at)).append(args.at(position));
    pattern.remove_prefix(at + 2);
  }
  return out.append(pattern);
}

const Dialect& dialect_named(std::string_view name) {
  const auto* found = std::ranges::find(kDialects, name == "postgresql" ? "postgres" : name, &Dialect::name);
  if (found == std::end(kDialects)) fail("the dialect must be postgres, duckdb or spark, not {}", quote(name));
  return *found;
}

}  // namespace sluice
