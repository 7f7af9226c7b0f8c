// Reads a dbt properties file: its models, seeds, snapshots and sources.
#include <algorithm>

#include "base/fail.h"
#include "import/dbt_tests.h"
#include "import/given.h"
#include "import/tools.h"

namespace sluice::importing {
namespace {

/// A setting that may stand under `config` or beside it. It may be null.
const Node* setting(const Node& owner, std::string_view key) {
  const Node* config = owner.find("config");
  const Node* node = config != nullptr ? config->find(key) : nullptr;
  return node != nullptr ? node : owner.find(key);
}

bool holds_tests(const Node& node) {
  const bool is_tests = node.key == "tests" || node.key == "data_tests" || node.key == "constraints";
  return is_tests || std::ranges::any_of(node.children, holds_tests);
}

/// The freshness settings of a source's table, over those of the source.
class Freshness {
 public:
  Freshness(const Node& source, const Node& table) : owners_{&table, &source} {}

  /// Where it is asked for, or null.
  [[nodiscard]] const Node* place() const {
    const Node* nearest = inherited("freshness");
    return nearest != nullptr && !nearest->is_null() ? nearest : nullptr;
  }

  [[nodiscard]] Drafts checks() const {
    Drafts drafts;
    if (const Node* limit = limit_of("error_after")) drafts.push_back(check(*limit));
    if (const Node* limit = limit_of("warn_after")) drafts.push_back(check(*limit).set("on_fail", "warn"));
    return drafts;
  }

 private:
  [[nodiscard]] const Node* inherited(std::string_view key) const {
    const Node* own = setting(*owners_[0], key);
    return own != nullptr ? own : setting(*owners_[1], key);
  }

  [[nodiscard]] const Node* part(std::string_view key) const {
    for (const Node* owner : owners_) {
      const Node* freshness = setting(*owner, "freshness");
      if (freshness == nullptr || freshness->is_null()) continue;
      refuse_jinja(*freshness);
      if (!freshness->is_map()) fail("`freshness` must be a map");
      if (freshness->find(key) != nullptr) return entry(*freshness, key);
    }
    return nullptr;
  }

  [[nodiscard]] const Node* limit_of(std::string_view key) const {
    const Node* limit = part(key);
    return limit == nullptr || (limit->is_map() && entry(*limit, "count") == nullptr) ? nullptr : limit;
  }

  [[nodiscard]] Draft check(const Node& limit) const {
    const Node* field = inherited("loaded_at_field");
    const Node* query = setting(*owners_[0], "loaded_at_query");
    if (field == nullptr || field->is_null() || (query != nullptr && !query->is_null()))
      fail("with no `loaded_at_field`, only the warehouse knows the time");
    refuse_jinja(*field);
    Draft draft =
        fresh(dbt_column(field->as_text()), required(limit, "count").as_count(), required(limit, "period").as_text());
    const Node* filter = part("filter");
    return filter != nullptr ? draft.where(sql_fragment(filter->as_text())) : draft;
  }

  const Node* owners_[2];
};

class DbtImporter {
 public:
  explicit DbtImporter(Writer& writer) : writer_(writer) {}

  void read_model(const Node& model) {
    const std::string& name = declared_name(model);
    writer_.begin_table(name);
    if (is_enabled(model, name)) read_table(model, name);
  }

  void read_source(const Node& source) {
    for (const Node& table : items_at(source, "tables")) {
      const std::string name = declared_name(source) + "." + declared_name(table);
      writer_.begin_table(name);
      const bool decides = setting(table, "enabled") != nullptr;
      if (!is_enabled(decides ? table : source, name)) continue;
      const Freshness freshness(source, table);
      if (const Node* place = freshness.place())
        writer_.carry(*place, "freshness of " + name, [&] { return freshness.checks(); });
      read_table(table, name);
    }
  }

 private:
  /// Where that cannot be told, the table is checked.
  bool is_enabled(const Node& owner, const std::string& name) {
    bool enabled = true;
    writer_.carry(owner, name, [&] {
      refuse_jinja(Node::scalar(name));
      if (const Node* node = setting(owner, "enabled")) {
        refuse_jinja(*node);
        enabled = node->is_null() || node->as_boolean();
      }
      return Drafts();
    });
    if (!enabled) writer_.remark(owner, name + " is disabled");
    return enabled;
  }

  void read_table(const Node& table, const std::string& name) {
    for (const Node& column : items_at(table, "columns"))
      read_tests(column, &column, name + "." + declared_name(column));
    read_tests(table, nullptr, name);
    for (const Node& version : items_at(table, "versions")) {
      if (holds_tests(version))
        writer_.omit(version, "a version of " + name, "the tests of single versions are not read");
    }
  }

  void read_tests(const Node& owner, const Node* column, const std::string& subject) {
    for (const Node& constraint : items_at(owner, "constraints")) {
      writer_.carry(constraint, "a constraint on " + subject,
                    [&] { return translate_dbt_constraint(constraint, column); });
    }
    for (const std::string_view key : {"tests", "data_tests"}) {
      for (const Node& test : items_at(owner, key)) read_test(test, column, subject);
    }
  }

  void read_test(const Node& test, const Node* column, const std::string& subject) {
    const std::string name = dbt_test_name(test);
    const std::string what = format("{} on {}", name.empty() ? "a test" : name, subject);
    writer_.carry(test, what, [&] {
      Drafts drafts = translate_dbt_test(test, column);
      if (drafts.empty()) writer_.remark(test, what + " is disabled");
      return drafts;
    });
  }

  Writer& writer_;
};

}  // namespace

void import_dbt(const Node& root, Writer& writer) {
  for (const std::string_view key : {"unit_tests", "data_tests", "tests"}) {
    for (const Node& test : items_at(root, key))
      writer.omit(test, format("{} in `{}`", text_at(test, "name"), key), "it runs SQL that is not in this file");
  }
  DbtImporter importer(writer);
  for (const Node& source : items_at(root, "sources")) importer.read_source(source);
  for (const std::string_view key : {"seeds", "snapshots", "models"}) {
    for (const Node& model : items_at(root, key)) importer.read_model(model);
  }
}

}  // namespace sluice::importing
