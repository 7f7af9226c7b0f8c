// The checks that a careful engineer would keep: they pass today, and tomorrow's batch should pass them too.
#include <algorithm>
#include <set>
#include <utility>

#include "init/init.h"
#include "report/escape.h"
#include "report/format.h"
#include "value/number.h"

namespace sluice {
namespace {

std::string yaml_list(std::vector<std::string> texts) {
  for (std::string& text : texts) text = yaml_scalar(text);
  return "[" + join(texts, ", ") + "]";
}

std::string one_or_list(const std::vector<std::string>& names) {
  return names.size() == 1 ? yaml_scalar(names[0]) : yaml_list(names);
}

/// Half of the rows, rounded down to one digit.
uint64_t row_floor(uint64_t rows) {
  uint64_t unit = 1;
  while (unit * 10 <= rows / 2) unit *= 10;
  return std::max<uint64_t>(rows / 2 / unit * unit, std::min<uint64_t>(rows, 1));
}

bool is_optional_by_name(const ColumnProfile& column) {
  return has_word(column.name,
                  "note notes comment comments description remark remarks memo reason middle optional coupon discount "
                  "referrer parent deleted cancelled canceled closed ended shipped delivered refunded returned");
}

bool is_category(const ColumnProfile& column, const TableProfile& table) {
  const bool short_values = std::ranges::all_of(column.commonest, [](const auto& entry) {
    return !entry.first.empty() && entry.first.size() <= 60 && is_utf8(entry.first);
  });
  const bool open_ended = has_word(column.name, "name title city country id version url date");
  return column.kind == Kind::Text && !column.personal && !column.may_be_nested && !is_optional_by_name(column) &&
         !open_ended && short_values && column.commonest.size() >= 2 && column.commonest.size() <= 20 &&
         column.distinct * 8 <= table.rows - column.missing;
}

class Proposer {
 public:
  Proposer(const TableProfile& table, const Keys& keys, const Value& now) : table_(table), keys_(keys), now_(now) {
    for (const Keys::Link& link : keys.links) linked_.insert(link.field);
  }

  std::vector<std::string> run() {
    heading("The batch is whole.");
    add(format("row_count: {{min: {}}}  # {} today; add `max_change: 20%` once there is a history",
               row_floor(table_.rows), grouped(table_.rows)));
    std::vector<std::string> names;
    for (const ColumnProfile& column : table_.columns) {
      const bool occurs = column.missing < table_.rows || table_.rows == 0;
      if (occurs && column.in_every_file) names.push_back(column.name);
    }
    if (!names.empty()) add(format("schema: {{fields: {}, allow_extra: true}}", yaml_list(names)));
    if (table_.malformed > 0)
      add(format("well_formed: {{on_fail: warn}}  # {} malformed today; mend them, then delete this line",
                 grouped(table_.malformed)));
    grain();
    heading("Links to other tables.");
    for (const Keys::Link& link : keys_.links)
      add(format("exists_in: {{field: {}, table: {}, to: {}}}", yaml_scalar(link.field), yaml_scalar(link.table),
                 yaml_scalar(link.to)));
    heading("Filled in every row today.");
    for (const ColumnProfile& column : table_.columns) filled(column);
    heading("Values.");
    for (const ColumnProfile& column : table_.columns) values(column);
    return lines_;
  }

 private:
  void heading(const std::string& text) { heading_ = text; }
  void add(const std::string& check, bool active = true) {
    if (!heading_.empty()) lines_.push_back("# " + printable(std::exchange(heading_, "")));
    lines_.push_back((active ? "- " : "# - ") + check);
  }

  [[nodiscard]] bool in_grain(const ColumnProfile& column) const {
    return std::ranges::find(keys_.grain, column.name) != keys_.grain.end();
  }

  void grain() {
    if (keys_.grain.empty()) {
      heading("No key was found. Say what one row stands for:");
      add("unique: [FIELD, FIELD]", false);
    } else {
      heading(format("The grain: one row for each {}.", join_words(keys_.grain)));
      const std::string key = one_or_list(keys_.grain);
      const auto lacking = std::ranges::find_if(
          table_.columns, [&](const ColumnProfile& column) { return in_grain(column) && column.missing > 0; });
      const auto or_warn = [&](std::string_view rule, uint64_t failing, std::string_view what) {
        add(failing == 0 ? format("{}: {}", rule, key)
                         : format("{}: {{fields: {}, on_fail: warn}}  # {} {} today; mend them, then drop `on_fail`",
                                  rule, key, grouped(failing), what));
      };
      or_warn("not_null", lacking != table_.columns.end() ? lacking->missing : 0, "missing");
      or_warn("unique", keys_.repeats, "repeated");
    }
    heading("Also unique today, perhaps by luck.");
    for (size_t i = 0; i < std::min<size_t>(keys_.others.size(), 3); ++i)
      add("unique: " + one_or_list(keys_.others[i]), false);
  }

  void filled(const ColumnProfile& column) {
    if (in_grain(column) || is_optional_by_name(column) || column.distinct == 0) return;
    const bool linked = linked_.contains(column.name);
    if (!linked && !is_identifier(column) && !is_number(column.kind) && !is_moment(column.kind) &&
        !is_category(column, table_))
      return;
    if (column.missing == 0) add("not_null: " + yaml_scalar(column.name));
    if (column.missing > 0 && column.missing * 100 <= table_.rows) {
      add(format("not_null: {{field: {}, coverage: 98%}}  # but for {}", yaml_scalar(column.name),
                 counted(column.missing, "row")),
          false);
    }
  }

  void category(const ColumnProfile& column) {
    std::vector<std::string> values;
    for (const auto& entry : column.commonest) values.push_back(entry.first);
    std::ranges::sort(values);
    // A rare value hints at others not yet seen, and so does a column that comes in long runs.
    const bool complete = column.commonest.back().second >= 5 && column.churn > 0.2;
    add(format("accepted_values: {{field: {}, values: {}{}", yaml_scalar(column.name), yaml_list(values),
               complete ? "}" : ", on_fail: warn}  # there may be more values"));
  }

  void values(const ColumnProfile& column) {
    const std::string field = yaml_scalar(column.name);
    if (is_category(column, table_)) category(column);
    if (column.personal || is_identifier(column) || !column.least.present()) return;
    if (is_amount(column) && compare_numbers(column.least, Value::integer(0)) >= 0) {
      add(format("between: {{field: {}, min: 0}}", field));
    } else if (is_moment(column.kind) && column.greatest.exact <= now_.exact &&
               has_word(column.name,
                        "created updated ordered order placed loaded ingested received event paid modified")) {
      add("not_future: " + field);
      add(format("freshness: {{field: {}, max_age: 2d}}", field), false);
    } else if (column.untyped) {
      add(format("type: {{field: {}, is: {}}}", field, is_number(column.kind) ? "number" : to_string(column.kind)));
    }
  }

  const TableProfile& table_;
  const Keys& keys_;
  Value now_;
  std::set<std::string> linked_;
  std::string heading_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> propose_checks(const TableProfile& table, const Keys& keys, const Value& now) {
  return Proposer(table, keys, now).run();
}

}  // namespace sluice
