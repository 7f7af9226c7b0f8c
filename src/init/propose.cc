#include "init/propose.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "init/words.h"
#include "report/escape.h"
#include "report/format.h"
#include "suite/check_spec.h"
#include "value/number.h"

namespace sluice {
namespace {

/// A check of one field.
CheckSpec check_of(std::string rule, const std::string& field) {
  return CheckSpec(std::move(rule)).add("field", field);
}

/// A check of a key, which is a list only if it has several fields.
CheckSpec check_of_key(std::string rule, const std::vector<std::string>& fields) {
  return CheckSpec(std::move(rule)).add("fields", fields.size() == 1 ? text_node(fields[0]) : list_node(fields));
}

/// Half of the rows, rounded down to one digit.
uint64_t row_floor(uint64_t rows) {
  if (rows < 2) return rows;
  uint64_t unit = 1;
  while (unit * 10 <= rows / 2) unit *= 10;
  return rows / 2 / unit * unit;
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
  const bool is_plain_text = column.kind == Kind::Text && !column.personal && !column.may_be_nested;
  const bool has_few_values = column.commonest.size() >= 2 && column.commonest.size() <= 20;
  const bool values_recur = column.distinct * 8 <= table.rows - column.missing;
  return is_plain_text && !is_optional_by_name(column) && !open_ended && short_values && has_few_values && values_recur;
}

/// Whether its name says that it holds when something happened, and none of its times is to come.
bool is_time_of_past_event(const ColumnProfile& column, const Value& now) {
  return is_moment(column.kind) && column.greatest.exact <= now.exact &&
         has_word(column.name, "created updated ordered order placed loaded ingested received event paid modified");
}

class Proposer {
 public:
  Proposer(const TableProfile& table, const Keys& keys, const std::optional<BatchProfile>& batches, const Value& now)
      : table_(table), keys_(keys), batches_(batches), now_(now) {
    for (const ColumnProfile& column : table.columns) {
      if (can_be_checked(column)) columns_.push_back(&column);
    }
    for (const Keys::Link& link : keys.links) linked_.insert(link.field);
  }

  std::vector<std::string> run() {
    heading("The batch is whole.");
    whole_batch();
    grain();
    heading("Also unique today, perhaps by luck.");
    for (size_t i = 0; i < std::min<size_t>(keys_.others.size(), 3); ++i)
      suggest(check_of_key("unique", keys_.others[i]));
    heading("Links to other tables.");
    for (const ColumnProfile* column : columns_) links(*column);
    heading("Filled in every row today.");
    for (const ColumnProfile* column : columns_) filled(*column);
    heading("Values.");
    for (const ColumnProfile* column : columns_) values(*column);
    heading("Like earlier batches. These learn from the history, and only warn.");
    if (batches_) {
      propose(CheckSpec("monitor").add("of", "row_count"));
      monitors("median", [](const ColumnProfile& column) { return is_amount(column) && column.distinct > 1; });
      monitors("distribution", [&](const ColumnProfile& column) { return is_category(column, table_); });
      monitors("missing_share", [](const ColumnProfile& column) { return column.missing > 0 && column.distinct > 0; });
    }
    return lines_;
  }

 private:
  /// It is written only if a check follows it.
  void heading(const std::string& text) { pending_heading_ = text; }
  void propose(const CheckSpec& check, std::string_view remark = "") { add_line("- ", check, remark); }
  /// In a comment, for the user to take up.
  void suggest(const CheckSpec& check, std::string_view remark = "") { add_line("# - ", check, remark); }

  void add_line(std::string_view start, const CheckSpec& check, std::string_view remark) {
    if (!pending_heading_.empty()) lines_.push_back("# " + printable(pending_heading_));
    pending_heading_.clear();
    lines_.push_back(format("{}{}{}{}", start, write_check(check), remark.empty() ? "" : "  # ", remark));
  }

  [[nodiscard]] bool in_grain(const ColumnProfile& column) const {
    return std::ranges::find(keys_.grain, column.name) != keys_.grain.end();
  }

  /// A batch may lack a column that some file lacks, and the column that names it has one value.
  [[nodiscard]] bool can_be_checked(const ColumnProfile& column) const {
    return !table_.dated || (column.in_every_file && fold(column.name) != fold(table_.dated->column));
  }

  void row_count() {
    const uint64_t rows = batches_ ? batches_->fewest_rows : table_.rows;
    propose(CheckSpec("row_count").add("min", std::to_string(row_floor(rows))),
            grouped(rows) + (batches_ ? " in the smallest batch" : " today"));
    if (!batches_) propose(CheckSpec("monitor").add("of", "row_count"), "learns from earlier scans, and only warns");
  }

  void whole_batch() {
    row_count();
    std::vector<std::string> names;
    for (const ColumnProfile& column : table_.columns) {
      const bool occurs = column.missing < table_.rows || table_.rows == 0;
      if (occurs && column.in_every_file) names.push_back(column.name);
    }
    if (!names.empty()) propose(CheckSpec("schema").add("fields", names).add("allow_extra", "true"));
    if (table_.malformed > 0) {
      propose(CheckSpec("well_formed").add("on_fail", "warn"),
              format("{} malformed today; mend them, then delete this line", grouped(table_.malformed)));
    }
  }

  void grain() {
    if (keys_.grain.empty()) {
      heading("No key was found. Say what one row stands for:");
      suggest(check_of_key("unique", {"FIELD", "FIELD"}));
      return;
    }
    heading(format("The grain: one row for each {}.", join_words(keys_.grain)));
    const auto lacking = std::ranges::find_if(
        table_.columns, [&](const ColumnProfile& column) { return in_grain(column) && column.missing > 0; });
    check_grain(check_of_key("not_null", keys_.grain), lacking != table_.columns.end() ? lacking->missing : 0,
                "missing");
    CheckSpec unique = check_of_key("unique", keys_.grain);
    if (batches_ && batches_->grain_spans_batches) unique.add("across", "batches");
    check_grain(unique, keys_.repeats, "repeated");
  }

  /// The check only warns if some rows fail it today.
  void check_grain(CheckSpec check, uint64_t failing, std::string_view how) {
    if (failing == 0) {
      propose(check);
    } else {
      propose(check.add("on_fail", "warn"),
              format("{} {} today; mend them, then drop `on_fail`", grouped(failing), how));
    }
  }

  /// A check sees only one batch of a table that has them.
  void links(const ColumnProfile& column) {
    for (const Keys::Link& link : keys_.links) {
      if (link.field != column.name) continue;
      const CheckSpec check = check_of("exists_in", link.field).add("table", link.table).add("to", link.to);
      if (link.variable.empty()) {
        propose(check);
      } else if (table_.dated && table_.dated->variable == link.variable) {
        suggest(check, "if both rows always come in the same batch");
      }
    }
  }

  /// On the first few columns that suit it.
  void monitors(const std::string& figure, const std::function<bool(const ColumnProfile&)>& suits) {
    constexpr size_t kMostOfOneFigure = 3;
    size_t proposed = 0;
    for (const ColumnProfile* column : columns_) {
      if (proposed == kMostOfOneFigure || column->hidden || column->may_be_nested || !suits(*column)) continue;
      propose(CheckSpec("monitor").add("of", figure).add("field", column->name));
      ++proposed;
    }
  }

  void filled(const ColumnProfile& column) {
    if (in_grain(column) || is_optional_by_name(column) || column.distinct == 0) return;
    const bool matters = linked_.contains(column.name) || is_identifier(column) || is_number(column.kind) ||
                         is_moment(column.kind) || is_category(column, table_);
    if (!matters) return;
    const bool is_nearly_full = column.missing * 100 <= table_.rows;
    if (column.missing == 0) {
      propose(check_of("not_null", column.name));
    } else if (is_nearly_full) {
      suggest(check_of("not_null", column.name).add("coverage", Node::scalar("98%")),
              "but for " + counted(column.missing, "row"));
    }
  }

  void category(const ColumnProfile& column) {
    std::vector<std::string> values;
    for (const auto& entry : column.commonest) values.push_back(entry.first);
    std::ranges::sort(values);
    CheckSpec check = check_of("accepted_values", column.name).add("values", values);
    // A rare value hints at others not yet seen, and so does a column that comes in long runs.
    const bool is_complete = column.commonest.back().second >= 5 && column.churn > 0.2;
    if (is_complete) {
      propose(check);
    } else {
      propose(check.add("on_fail", "warn"), "there may be more values");
    }
  }

  void values(const ColumnProfile& column) {
    if (is_category(column, table_)) category(column);
    if (column.personal || is_identifier(column) || !column.least.present()) return;
    if (is_amount(column) && compare_numbers(column.least, Value::integer(0)) >= 0) {
      propose(check_of("between", column.name).add("min", "0"));
    } else if (is_time_of_past_event(column, now_)) {
      propose(check_of("not_future", column.name));
      suggest(check_of("freshness", column.name).add("max_age", "2d"));
    } else if (column.untyped) {
      const std::string type(is_number(column.kind) ? "number" : to_string(column.kind));
      propose(check_of("type", column.name).add("is", type));
    }
  }

  const TableProfile& table_;
  const Keys& keys_;
  std::optional<BatchProfile> batches_;
  Value now_;
  /// Those that get checks of their own.
  std::vector<const ColumnProfile*> columns_;
  std::set<std::string> linked_;
  std::string pending_heading_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> propose_checks(const TableProfile& table, const Keys& keys,
                                        const std::optional<BatchProfile>& batches, const Value& now) {
  return Proposer(table, keys, batches, now).run();
}

}  // namespace sluice
