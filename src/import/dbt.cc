// Reads a dbt properties file: its models, seeds, snapshots and sources.
#include <algorithm>

#include "base/fail.h"
#include "import/dbt_freshness.h"
#include "import/dbt_settings.h"
#include "import/dbt_tests.h"
#include "import/given.h"
#include "import/tools.h"

namespace sluice::importing {
namespace {

// The keys that have no bearing on a verdict, whether they stand in `config` or beside it: they describe a table, or
// say where and how it is built.
constexpr std::string_view kHarmlessInFile =
    "version anchors analyses exposures functions groups macros metrics saved_queries semantic_models";
constexpr std::string_view kHarmlessInSource =
    "description meta tags database schema loader quoting overrides event_time";
constexpr std::string_view kHarmlessInModel =
    "description meta tags docs persist_docs group access deprecation_date latest_version time_spine metrics "
    "semantic_model agg_time_dimension derived_semantics primary_entity static_analysis "
    // Where it is.
    "database schema alias identifier project dataset catalog catalog_name external quoting relation grants "
    // How it is built.
    "materialized incremental_strategy incremental_predicates unique_key on_schema_change on_configuration_change "
    "full_refresh merge_update_columns merge_exclude_columns event_time begin batch_size lookback concurrent_batches "
    "pre_hook post_hook pre-hook post-hook sql_header packages python_version "
    // Seeds and snapshots.
    "column_types quote_columns delimiter strategy updated_at check_cols target_schema target_database hard_deletes "
    "invalidate_hard_deletes dbt_valid_to_current snapshot_meta_column_names "
    // How a warehouse stores it.
    "partition_by partitioned_by partitions cluster_by clustered_by liquid_clustered_by buckets order_by engine "
    "indexes "
    "sort sort_type dist bind unlogged transient secure copy_grants automatic_clustering query_tag snowflake_warehouse "
    "target_lag labels hours_to_expiration partition_expiration_days require_partition_filter kms_key_name file_format "
    "table_format table_type location_root tblproperties";
constexpr std::string_view kHarmlessInVersion = "v defined_in";
constexpr std::string_view kHarmlessInColumn =
    "description meta tags docs data_type quote policy_tags granularity dimension entity";

bool holds_tests(const Node& node) {
  const bool is_tests = node.key == "tests" || node.key == "data_tests" || node.key == "constraints";
  return is_tests || std::ranges::any_of(node.children, holds_tests);
}

class DbtImporter {
 public:
  DbtImporter(Ledger& ledger, Writer& writer) : ledger_(ledger), writer_(writer) {}

  void read_model(const Node& model) {
    const std::string& name = ledger_.name_of(model);
    writer_.begin_table(name);
    if (!is_enabled(model, dbt_setting(model, "enabled", ledger_), name)) return;
    // A model's `freshness` says when to build it again.
    for (const Node* freshness : dbt_settings(model, "freshness", ledger_))
      ledger_.pass_over(*freshness, "build_after");
    read_table(model, name);
  }

  void read_source(const Node& source) {
    pass_over(source, kHarmlessInSource);
    const std::string& source_name = ledger_.name_of(source);
    const Node* source_switch = dbt_setting(source, "enabled", ledger_);
    const DbtFreshness shared(source, ledger_);
    for (const Node& table : ledger_.items(source, "tables")) {
      const std::string name = source_name + "." + ledger_.name_of(table);
      writer_.begin_table(name);
      const Node* table_switch = dbt_setting(table, "enabled", ledger_);
      if (!is_enabled(table, table_switch != nullptr ? table_switch : source_switch, name)) continue;
      const DbtFreshness freshness = shared.overridden_by(table);
      if (const Node* place = freshness.place())
        writer_.carry_part(*place, "freshness of " + name, [&] { return freshness.checks(); });
      read_table(table, name);
    }
  }

 private:
  void pass_over(const Node& owner, std::string_view harmless) {
    ledger_.pass_over(owner, harmless);
    if (const Node* config = ledger_.entry(owner, "config")) ledger_.pass_over(*config, harmless);
  }

  /// Where that cannot be told, the table is checked. `setting` is the `enabled` that decides, or null.
  bool is_enabled(const Node& table, const Node* setting, const std::string& name) {
    bool enabled = true;
    writer_.carry_part(table, name, [&] {
      refuse_jinja(Node::scalar(name));
      if (setting != nullptr) {
        refuse_jinja(*setting);
        enabled = setting->is_null() || setting->as_boolean();
      }
      return Drafts();
    });
    if (!enabled) writer_.leave_disabled(table, name);
    return enabled;
  }

  void read_table(const Node& table, const std::string& name) {
    pass_over(table, kHarmlessInModel);
    for (const Node* contract : dbt_settings(table, "contract", ledger_)) read_contract(*contract, name);
    for (const Node& column : ledger_.items(table, "columns")) {
      pass_over(column, kHarmlessInColumn);
      read_tests(column, &column, name + "." + ledger_.name_of(column));
    }
    read_tests(table, nullptr, name);
    for (const Node& version : ledger_.items(table, "versions")) {
      pass_over(version, kHarmlessInModel);
      pass_over(version, kHarmlessInVersion);
      if (holds_tests(version))
        writer_.omit(version, "a version of " + name, "the tests of single versions are not read");
    }
  }

  void read_contract(const Node& contract, const std::string& name) {
    writer_.carry(contract, "the contract of " + name, [&] {
      ledger_.pass_over(contract, "alias_types");
      const Node* enforced = ledger_.entry(contract, "enforced");
      if (enforced != nullptr && enforced->as_boolean())
        fail("`enforced` holds the columns to their names and the warehouse's types; write a `schema` check for that");
      return Drafts();
    });
  }

  void read_tests(const Node& owner, const Node* column, const std::string& subject) {
    for (const Node& constraint : ledger_.items(owner, "constraints")) {
      writer_.carry(constraint, "a constraint on " + subject,
                    [&] { return translate_dbt_constraint(constraint, column, ledger_); });
    }
    for (const std::string_view key : {"tests", "data_tests"}) {
      for (const Node& test : ledger_.items(owner, key)) read_test(test, column, subject);
    }
  }

  void read_test(const Node& test, const Node* column, const std::string& subject) {
    const std::string name = dbt_test_name(test);
    const std::string what = format("{} on {}", name.empty() ? "a test" : name, subject);
    writer_.carry(test, what, [&] {
      Drafts drafts = translate_dbt_test(test, column, ledger_);
      if (drafts.empty()) writer_.leave_disabled(test, what);
      return drafts;
    });
  }

  Ledger& ledger_;
  Writer& writer_;
};

}  // namespace

void import_dbt(const Node& root, Ledger& ledger, Writer& writer) {
  ledger.pass_over(root, kHarmlessInFile);
  for (const std::string_view key : {"unit_tests", "data_tests", "tests"}) {
    for (const Node& test : ledger.items(root, key))
      writer.omit(test, format("{} in `{}`", label_at(test, "name"), key), "it runs SQL that is not in this file");
  }
  DbtImporter importer(ledger, writer);
  for (const Node& source : ledger.items(root, "sources")) importer.read_source(source);
  for (const std::string_view key : {"seeds", "snapshots", "models"}) {
    for (const Node& model : ledger.items(root, key)) importer.read_model(model);
  }
}

}  // namespace sluice::importing
