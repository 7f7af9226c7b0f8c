// libFuzzer targets for the parsers that are our own. SLUICE_FUZZ names one; run.py prepares its folder and seeds.
// Any input may be refused with an Error. Anything else that escapes, and any disagreement, is a finding.
#include <mz.h>
#include <mz_strm.h>
#include <mz_zip.h>
#include <mz_zip_rw.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>

#include "api/sql_script.h"
#include "base/text.h"
#include "expr/elements.h"
#include "expr/lexer.h"
#include "formats/open_files.h"
#include "formats/parquet/snappy.h"
#include "history/redact.h"
#include "history/secrets.h"
#include "import/import.h"
#include "measure/query_text.h"
#include "publish/readmissions.h"
#include "result/json.h"
#include "server/access/credentials.h"
#include "server/access/site.h"
#include "server/editor/json_nodes.h"
#include "server/editor/suite_text.h"
#include "server/http/codec.h"
#include "sluice/lint.h"
#include "suite/suite.h"
#include "suite/variables.h"
#include "table/table.h"
#include "value/batch_name.h"

namespace sluice {
namespace {

const std::string kChecksOnABC = R"(checks:
  - not_null: [a, b]
  - unique: {fields: [a, c], order_by: b}
  - unique: c
  - between: {field: b, min: 0, max: 9}
  - matches: {field: c, pattern: "[a-z]*"}
  - aggregate: {field: b, of: sum, max: 5}
  - not_future: d
)";

void require_equal(const std::string& one, const std::string& other) {
  if (one == other) return;
  std::cerr << one << "\n--- differs from ---\n" << other << '\n';
  std::abort();
}

void write_file(const std::string& path, std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }

/// A dry run, so that no suite sends an alert.
Options quiet_options() { return {.now = "2027-01-01T00:00:00Z", .dry_run = true, .no_history = true, .threads = 1}; }

/// Renders every report, and returns the JSON. Which of several faults is met first may vary, so all errors are alike.
std::string verdict_of(const std::string& suite, const std::string& path, const char* block_bytes) {
  setenv("SLUICE_BLOCK_BYTES", block_bytes, 1);
  Result result = check(Suite::from_yaml(suite), {{.locations = {path}}}, quiet_options());
  result.scan = {};
  for (const Format format : {Format::Text, Format::Junit, Format::Markdown, Format::Html})
    render(result, format, {.width = 60, .colour = true});
  return std::ranges::all_of(result.tables, &std::string::empty, &TableResult::error) ? render(result, Format::Json)
                                                                                      : "error";
}

/// The result must not depend on where blocks and batches end.
void check_both_ways(const std::string& suite, const std::string& path) {
  require_equal(verdict_of(suite, path, "8000"), verdict_of(suite, path, "19"));
}

/// Every cell as a scan gives it, and the last row as a report would fetch it.
std::string cells_of(const std::string& path, size_t block_bytes, bool needs_values) {
  const Resources resources{.block_bytes = block_bytes, .batch_rows = block_bytes / 8};
  std::string cells;
  try {
    const auto opened =
        open_files({.files = {{local_file(path, path)}}}, {.every_column = true, .resources = resources});
    const Table& table = *opened;
    ScanRequest request{.columns = std::vector<size_t>(table.columns().size()), .resources = resources};
    std::iota(request.columns.begin(), request.columns.end(), 0);
    request.needs_values.assign(request.columns.size(), needs_values);
    const uint64_t rows = table.scan(request, "", [&](unsigned, size_t, const Batch& batch) {
      // A few bytes of Parquet can rightly hold billions of rows.
      if (cells.size() + batch.first_row > 20'000) throw Error("enough");
      for (size_t row = 0; row < batch.size && needs_values; ++row) {
        for (const Vector& column : batch.columns) cells += to_json(to_cell(column.at(row))) + ",";
        cells += batch.malformed != nullptr && batch.malformed[row] != 0 ? "malformed\n" : "\n";
      }
    });
    for (const Record& last : table.fetch(std::vector<RowId>(std::min<uint64_t>(rows, 1), rows - 1), resources)) {
      cells += std::to_string(last.line.value_or(0));
      for (const Record::Field& field : last.fields) cells += to_text(field.value);
    }
  } catch (const Error&) {
    return "";
  }
  return cells.size() < 10'000 ? cells : "";
}

/// A whole run takes far longer than reading does, so only some inputs get one.
void fuzz_file(const std::string& path, size_t input_size) {
  const std::string cells = cells_of(path, 8000, true);
  if (path.ends_with("parquet")) cells_of(path, 8000, false);
  if (!path.ends_with("xlsx")) require_equal(cells, cells_of(path, 19, true));
  if (!cells.empty() && cells.size() * input_size % 31 == 1) check_both_ways(kChecksOnABC, path);
}

void fuzz_file(const std::string& path, std::string_view bytes) {
  write_file(path, bytes);
  fuzz_file(path, bytes.size());
}

/// The input is a zip archive, or else the XML parts of one with a zero byte after each name and each part.
void fuzz_xlsx(std::string_view input) {
  if (input.starts_with("PK")) return fuzz_file("input.xlsx", input);
  void* zip = mz_zip_writer_create();
  mz_zip_writer_open_file(zip, "input.xlsx", 0, 0);
  std::vector<std::string> pieces = split(input, '\0');
  for (size_t i = 0; i + 1 < std::min<size_t>(pieces.size(), 20); i += 2) {
    mz_zip_file entry{.compression_method = MZ_COMPRESS_METHOD_STORE, .filename = pieces[i].c_str()};
    mz_zip_writer_add_buffer(zip, pieces[i + 1].data(), static_cast<int32_t>(pieces[i + 1].size()), &entry);
  }
  mz_zip_writer_close(zip);
  mz_zip_writer_delete(&zip);
  fuzz_file("input.xlsx", input.size());
}

void fuzz_parquet(std::string_view input) {
  if (input.starts_with("PAR1")) return fuzz_file("input.parquet", input);
  if (const auto size = snappy_size(input)) {
    std::vector<char> out(*size + kSnappySlack);
    snappy_decompress(input, *size / 2, out.data());
    snappy_decompress(input, SIZE_MAX, out.data());
  }
}

void fuzz_expression(std::string_view input) {
  const std::string suite = "checks: [satisfies: " + quote(input) + "]";
  for (const char* table : {"table.csv", "table.jsonl", "table.parquet"}) check_both_ways(suite, table);
  for (const char* dialect : {"postgres", "duckdb", "spark"})
    sql_script(Suite::from_yaml(suite), {{.locations = {"table.parquet"}}}, quiet_options(), dialect);
}

/// The input is the JSON text of a cell.
void fuzz_list(std::string_view input) {
  for (const char* field : {"a[]", "a[].b", "a[].b[]", "a[][].b.c"}) {
    Arena arena;
    std::vector<Value> elements;
    ElementReader(*for_each_element(is_missing(column(field)), field, {Kind::Any}))
        .read(Value::of(Kind::Text, input), arena, elements);
    for (const Value& element : elements) static_cast<void>(to_text(element));
  }
}

/// What is kept of a query reads as the same, and names the same tables inside brackets.
void fuzz_query(std::string_view input) {
  const QueryText text = read_query(input);
  require_equal(text.sql, read_query(text.sql).sql);
  const auto tables_of = [](const QueryText& query) {
    std::string names;
    for (const QueryText::TableName& table : query.tables) names += quote(table.name);
    return names;
  };
  require_equal(tables_of(text), tables_of(read_query("(" + text.sql + ")")));
}

void fuzz_suite(std::string_view input) {
  // An `include` could name any file.
  if (input.find("include") != std::string_view::npos) return;
  const Suite suite = Suite::from_yaml(std::string(input));
  lint(suite);
  // A suite is run only if it reads nothing but our table, and writes nothing.
  for (const TableSpec& table : load_suite(suite, {{.locations = {"table.csv"}}}, quiet_options(), {}).tables) {
    const bool is_ours = table.where.locations == std::vector<std::string>{"table.csv"} && table.options.driver.empty();
    if (!is_ours || !table.publish.empty() || !table.quarantine.empty()) return;
  }
  check_both_ways(suite.yaml, "table.csv");
}

/// A pattern, a line end, and a text to read by it or to put in order.
void fuzz_date_format(std::string_view input) {
  const size_t end = std::min(input.find('\n'), input.size());
  const std::string cell = quote(input.substr(std::min(end + 1, input.size())));
  write_file("times.jsonl", "{\"a\": " + cell + ", \"b\": \"2026-01-31\"}\n");
  const std::string checks = "checks: [not_future: a, satisfies: a <= b]";
  verdict_of("timezone: Europe/Berlin\ndate_format: " + quote(input.substr(0, end)) + "\n" + checks, "times.jsonl",
             "8000");
}

/// However the text around it is written, a variable inside quotes adds no token to an expression.
void fuzz_variables(std::string_view input) {
  const auto tokens_with = [&](const std::string& value) {
    Node filter = Node::scalar(std::string(input));
    filter.key = "filter";
    expand_variables(filter, Variables({{"V", value}}));
    return tokenise(filter.text);
  };
  const std::vector<Token> plain = tokens_with("marker");
  const auto is_bare = [](const Token& token) {
    const bool is_quoted = token.type == Token::Type::String || token.type == Token::Type::QuotedName;
    return !is_quoted && token.text.find("marker") != std::string::npos;
  };
  if (std::ranges::any_of(plain, is_bare)) return;
  for (const char* hostile : {"' OR '", "\" OR \"", "` OR `", "\n OR 1", "\\' OR 1 OR \\'"})
    require_equal(std::to_string(plain.size()), std::to_string(tokens_with(hostile).size()));
}

/// What is imported must be a suite that loads.
void fuzz_import(std::string_view input) {
  const Imported imported = import_suite(input, "input.yml");
  try {
    load_suite(Suite::from_yaml(imported.yaml), {}, quiet_options(), {});
  } catch (const Error& error) {
    require_equal(imported.yaml, error.what());
  }
}

/// Whatever is read can be rendered and redacted, and is written in a form that reads as the same.
void fuzz_result(std::string_view input) {
  const Result result = read_result(input);
  for (const Format format : {Format::Text, Format::Json, Format::Junit, Format::Markdown, Format::Html})
    render(result, format, {.width = 60, .colour = true});
  history::without_cells(
      history::with_masks(history::without_secrets(result, {{"V", "total"}}), {{"a", "b.c"}, {"id"}}));
  const std::string whole = write_result(result, JsonForm::Whole);
  try {
    require_equal(whole, write_result(read_result(whole), JsonForm::Whole));
  } catch (const Error& error) {
    require_equal(whole, error.what());
  }
}

/// Unset if it is refused or cut short.
std::optional<server::Request> request_in(std::string_view input, size_t piece_bytes) {
  server::RequestReader reader;
  server::Request request;
  std::string bytes;
  bool has_head = false;
  try {
    for (size_t at = 0; at < input.size(); at += piece_bytes) {
      bytes += input.substr(at, piece_bytes);
      has_head = has_head || reader.take_head(bytes, request);
      if (!has_head) continue;
      reader.limit_body(10'000);
      if (reader.is_done() || reader.take_body(bytes, request)) return request;
    }
  } catch (const server::HttpError& error) {
    server::error_as_json(error);
  }
  return std::nullopt;
}

/// However its bytes arrive, a request is read as the same, and what is made of it adds no line to a response.
void fuzz_request(std::string_view input) {
  const std::optional<server::Request> request = request_in(input, input.size());
  if (!request) return;
  const std::string next = server::target_without(*request, "token");
  if (const std::optional<server::Request> in_pieces = request_in(input, 3))
    require_equal(next + request->body, server::target_without(*in_pieces, "token") + in_pieces->body);

  const server::Site site({.urls = {"https://data.example.com"}}, {});
  server::Response response = server::Response::redirect(server::is_local_target(next) ? next : "/");
  const std::string secret = server::cookie_named(*request, site.cookie_name(*request)) + bearer_token(*request);
  response.headers.emplace_back("Set-Cookie", site.cookie(*request, secret, 1));
  require_equal(std::to_string(std::ranges::count(bytes_of(response, *request, true), '\n')), "7");
  site.require_own_host(*request);
  site.require_own_origin(*request);
  server::read_fields(request->body);
}

/// An edit is refused or proved. None reads outside the text, and adding never shortens it.
void fuzz_edits_of(std::string_view suite, const std::string& table) {
  const auto unless_refused = [&](const auto& edit) {
    try {
      return edit();
    } catch (const Error&) {
      return std::string(suite);
    }
  };
  const CheckSpec other = CheckSpec("accepted_values").add("field", "a").add("values", {"x", "007", "y: z"});
  const std::string longer = unless_refused([&] { return server::with_check_added(suite, table, other); });
  if (longer.size() < suite.size()) require_equal(std::string(suite), longer);
  const Node root = parse_yaml(suite, "");
  const Node* checks = server::checks_in(root, table);
  for (size_t i = 0; checks != nullptr && i < std::min<size_t>(checks->children.size(), 4); ++i) {
    unless_refused([&] { return server::with_check_removed(suite, table, i); });
    CheckSpec changed = read_check(checks->children[i]);
    std::ranges::reverse(changed.arguments.children);
    if (!changed.arguments.children.empty()) changed.arguments.children.pop_back();
    for (const CheckSpec& check : {other, changed.add("description", "x")})
      unless_refused([&] { return server::with_check_replaced(suite, table, i, check); });
  }
}

void fuzz_edit(std::string_view input) {
  const Node root = parse_yaml(input, "");
  const Node* tables = root.find("tables");
  fuzz_edits_of(input, tables != nullptr && !tables->children.empty() ? tables->children.back().key : "");
}

/// What is read is written in a form that reads as the same.
void fuzz_check_json(std::string_view input) {
  const auto written = [](std::string_view text) {
    JsonWriter json;
    server::write_node(json, server::node_of_json(text));
    return json.take();
  };
  const std::string once = written(input);
  require_equal(once, written(once));
}

/// A dated name is written again from its date, and comes before the name of the next period.
void fuzz_batch_name(std::string_view input) {
  const NamedBatch batch = batch_named(std::string(input));
  if (batch.start && batch.end) {
    require_equal(batch.name, name_like(batch.name, *batch.start));
    const std::string next = name_like(batch.name, *batch.end);
    if (place_of_batch(next) <= place_of_batch(batch.name)) require_equal(batch.name, "before " + next);
  }
  static_cast<void>(BatchRange::from(batch.name).has("2026-11-01"));
}

void fuzz_readmission_list(std::string_view input) {
  const Place quarantine("held.csv");
  const std::filesystem::path folder = quarantine.hidden(".readmitted");
  std::filesystem::create_directories(folder);
  write_file(folder / "1.rows.csv", "a\n1\n");
  write_file(folder / "1.list", input);
  readmissions_from(quarantine);
}

const std::map<std::string, void (*)(std::string_view)> kTargets = {
    {"batch_name", fuzz_batch_name},
    {"readmission_list", fuzz_readmission_list},
    {"edit", fuzz_edit},
    {"check_json", fuzz_check_json},
    {"csv", [](std::string_view input) { fuzz_file("input.csv", input); }},
    {"tsv", [](std::string_view input) { fuzz_file("input.tsv", input); }},
    {"json", [](std::string_view input) { fuzz_file("input.json", input); }},
    {"xlsx", fuzz_xlsx},
    {"parquet", fuzz_parquet},
    {"expression", fuzz_expression},
    {"list", fuzz_list},
    {"query", fuzz_query},
    {"suite", fuzz_suite},
    {"date_format", fuzz_date_format},
    {"variables", fuzz_variables},
    {"import", fuzz_import},
    {"request", fuzz_request},
    {"result", fuzz_result}};

}  // namespace
}  // namespace sluice

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("SLUICE_FUZZ");
  static const auto target = sluice::kTargets.at(name != nullptr ? name : "csv");
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const sluice::Error&) {
    return 0;
  }
  return 0;
}
