// A table behind any ADBC driver. Nothing is known of its SQL but the standard's quotes, so its rows are streamed.
#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "connect/adbc.h"
#include "connect/drivers.h"
#include "connect/open.h"
#include "connect/streaming_source.h"
#include "formats/arrow/arrow_columns.h"
#include "formats/formats.h"
#include "table/names.h"

namespace sluice {
namespace {

class DriverSource : public StreamingSource {
 public:
  using StreamingSource::StreamingSource;

 private:
  Spool spool(const std::vector<size_t>& wanted, const Resources& resources) const override {
    Spool spool =
        takes_names(wanted, resources) ? StreamingSource::spool(wanted, resources) : whole_rows(wanted, resources);
    for (size_t i = 0; i < wanted.size(); ++i) {
      const Column& promised = columns()[wanted[i]];
      const Kind sent = spool.rows->columns().at(spool.positions.at(i)).type.kind;
      if (sent != promised.type.kind) {
        fail("the driver first gave column {} as {}, and then as {}; cast it in a `query`", quote(promised.name),
             to_string(promised.type.kind), to_string(sent));
      }
    }
    return spool;
  }

  /// An engine that takes "id" for a string refuses t."id".
  [[nodiscard]] bool takes_names(const std::vector<size_t>& wanted, const Resources& resources) const {
    if (wanted.empty()) return true;
    std::vector<std::string> items;
    for (const size_t column : wanted) items.push_back(relation_.access[column].sql);
    const std::string sql = format("SELECT {} FROM {} {} LIMIT 0", join(items, ", "), relation_.from, kAlias);
    return std::static_pointer_cast<AdbcSession>(connection_)->accepts(sql, resources);
  }

  [[nodiscard]] Spool whole_rows(const std::vector<size_t>& wanted, const Resources& resources) const {
    ArrowStream rows = connection_->query(format("SELECT * FROM {} {}", relation_.from, kAlias), resources);
    Spool spool{formats().spool_stream(rows.get(), resources), wanted};
    if (!std::ranges::equal(spool.rows->columns(), columns(), {}, &Column::name, &Column::name))
      fail("the table's columns changed while it was being read");
    return spool;
  }
};

/// The metadata in which drivers name a column's type in the database.
constexpr std::string_view kTypeNameKeys[] = {"ARROW:extension:name",
                                              "ARROW:extension:metadata",
                                              "ARROW:FLIGHT:SQL:TYPE_NAME",
                                              "ADBC:postgresql:typname",
                                              "sql.database_type_name",
                                              "DATABASE_TYPE_NAME",
                                              "Spark:DataType:SqlName",
                                              "BIGQUERY:type",
                                              "logicalType"};

/// The name of a field's type, if that is one of numbers, JSON or lists.
std::string type_unlike_text(const ArrowSchema& field) {
  static const RE2 name(
      R"((?i)\b((?:big)?(?:numeric|decimal)\d*|number|fixed|decfloat|(?:small)?money|float\d*|double|real)"
      R"(|u?(?:big|huge|var)?int(?:eger|\d*)|jsonb?|variant|super|object|array|struct|map)\b)");
  for (const std::string_view key : kTypeNameKeys) {
    std::string found;
    if (RE2::PartialMatch(arrow_metadata(field, key), name, &found)) return found;
  }
  return "";
}

/// As text, 1200 is less than 900, 1.0 differs from 1.00, and NaN and a list are values like any other.
void refuse_disguised_fields(const ArrowSchema& schema, const std::vector<std::string>& fields) {
  const ArrowColumns all(schema);
  const ColumnIndex index(all.columns());
  for (const std::string& field : fields) {
    for (const size_t position : index.matching(field)) {
      const Column& column = all.columns()[position];
      if (column.type.kind != Kind::Text && column.type.kind != Kind::Binary) continue;
      const ArrowSchema* described = &schema;
      for (const int step : all.path(position)) described = described->children[step];
      const std::string type = type_unlike_text(*described);
      if (!type.empty()) {
        fail("the driver gives column {} as {}, though its type is {}; cast it in a `query`", quote(column.name),
             to_string(column.type.kind), type);
      }
    }
  }
}

std::shared_ptr<Source> open_with_driver(const std::string& uri, const std::string& table,
                                         const OpenRequest& open_request) {
  const Dialect& standard = dialect_named("duckdb");
  auto session = std::make_shared<AdbcSession>(open_request.options.driver, uri, open_request);
  if (session->driver_name() == "ADBC PostgreSQL Driver") {
    session.reset();
    return open_postgres(uri, table, open_request);
  }
  const std::string from =
      open_request.options.query.empty() ? quoted_table(standard, table) : subquery(open_request.options.query);
  // Some drivers learn the types from the first rows, so this cannot ask for none.
  const Owned<ArrowSchema> schema =
      session->query(format("SELECT * FROM {} {} LIMIT 1024", from, kAlias), open_request.resources).schema();
  refuse_disguised_fields(*schema, open_request.fields);
  Relation relation = relation_of(standard, from, *schema);
  for (Relation::Access& access : relation.access) access.sql = format("{}.{}", kAlias, access.sql);
  return std::make_shared<DriverSource>(session, std::move(relation), open_request);
}

class DriverProvider final : public DatabaseProvider {
 public:
  [[nodiscard]] bool claims(const TableOrigin& origin) const override { return !origin.options.driver.empty(); }

  [[nodiscard]] std::unique_ptr<Table> open(const TableOrigin& origin, const OpenRequest& open_request) const override {
    return std::make_unique<Table>(open_with_driver(origin.where.locations[0], table_to_read(origin), open_request));
  }
};

}  // namespace

const TableProvider& driver_provider() {
  static const DriverProvider provider;
  return provider;
}

}  // namespace sluice
