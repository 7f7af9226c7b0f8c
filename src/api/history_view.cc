#include "api/history_view.h"

#include "base/fail.h"
#include "base/os/file_status.h"
#include "plan/shared_masks.h"
#include "suite/history_keys.h"
#include "suite/parsed_suite.h"

namespace sluice {
namespace {

constexpr const char* kUsualSuite = "sluice.yaml";

/// A suite's past can be looked at when its file is gone.
Suite suite_at(const std::string& path) { return os::status_of(path) ? Suite::from_file(path) : Suite{.path = path}; }

std::optional<std::map<std::string, std::vector<std::string>>> masks_in(const std::string& path,
                                                                        const Variables& variables) {
  try {
    const Suite suite = suite_at(path);
    return masks_by_table(ParsedSuite(suite).root(), variables);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

HistoryView::HistoryView(const HistoryOptions& options, history::Access access)
    : options_(options),
      variables_(options.vars),
      scope_{.env = options.env, .table = options.table},
      reader_{history::Present::from(options.now, options.user),
              [this](const history::Lineage& lineage) { return masks_of(lineage); }} {
  const Suite suite = suite_at(options.suite.empty() ? kUsualSuite : options.suite);
  const ParsedSuite parsed(suite);
  const std::string place =
      options.history.empty() ? history_of_suite(parsed.partial_root(), parsed.folder(), variables_) : options.history;
  location_ = place.empty() ? history::Location::beside(suite.path) : history::Location(place);

  // A history that the usual suite names may be shared with many others.
  const bool is_for_one_suite = !options.suite.empty() || (options.history.empty() && !place.empty());
  if (is_for_one_suite || location_->is_postgres()) {
    const std::string name = location_->is_postgres() ? name_of_suite(parsed.partial_root(), variables_) : "";
    const std::string key = location_->suite_key(suite.path, name);
    masks_[key] = masks_in(suite.path, variables_);
    if (is_for_one_suite) scope_.suite = key;
    scope_.old_suite = location_->old_suite_key(suite.path);
  }
  database_ = history::Database::open_existing(*location_, access);
}

void HistoryView::require_suite() const {
  if (options_.suite.empty() || os::status_of(options_.suite)) return;
  if (history::lineages_of_suites(database(), scope_).empty())
    fail("there is no suite {}, and {} has no past of one", options_.suite, database().name());
}

std::optional<history::MaskedFields> HistoryView::masks_of(const history::Lineage& lineage) {
  const std::string& key = lineage.key.suite;
  if (!masks_.contains(key)) masks_[key] = masks_in(location_.value().suite_path(key), variables_);
  const std::optional<MasksByTable>& masks = masks_[key];
  if (!masks) return std::nullopt;
  return history::MaskedFields::of_table(lineage.key.table, *masks).with({.own = options_.mask});
}

}  // namespace sluice
