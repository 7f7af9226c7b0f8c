#include "import/dbt_freshness.h"

#include <ranges>

#include "base/fail.h"
#include "import/dbt_settings.h"
#include "import/given.h"

namespace sluice::importing {
namespace {

bool is_given(const Node* node) { return node != nullptr && !node->is_null(); }

/// A limit with no count sets none.
bool sets_limit(const Node* limit) { return is_given(limit) && (!limit->is_map() || is_given(limit->find("count"))); }

}  // namespace

DbtFreshness::DbtFreshness(const Node& source, Ledger& ledger) : ledger_(ledger) { read(source); }

DbtFreshness DbtFreshness::overridden_by(const Node& table) const {
  DbtFreshness merged = *this;
  merged.read(table);
  return merged;
}

void DbtFreshness::read(const Node& owner) {
  const std::vector<const Node*> maps = dbt_settings(owner, "freshness", ledger_);
  for (const Node* freshness : std::views::reverse(maps)) read_map(*freshness);
  if (const Node* field = dbt_setting(owner, "loaded_at_field", ledger_)) field_ = field;
  if (is_given(dbt_setting(owner, "loaded_at_query", ledger_))) field_ = nullptr;
}

void DbtFreshness::read_map(const Node& freshness) {
  if (freshness.is_null()) {
    maps_.clear();
    error_after_ = nullptr;
    warn_after_ = nullptr;
    filter_ = nullptr;
    return;
  }
  maps_.push_back(&freshness);
  const auto take_limit = [&](std::string_view key, const Node*& nearest) {
    const Node* limit = ledger_.find(freshness, key);
    if (limit == nullptr) return;
    nearest = limit;
    // These are accounted for even if a nearer limit takes this one's place.
    ledger_.find(*limit, "count");
    ledger_.find(*limit, "period");
  };
  take_limit("error_after", error_after_);
  take_limit("warn_after", warn_after_);
  if (const Node* filter = ledger_.find(freshness, "filter")) filter_ = filter;
}

Drafts DbtFreshness::checks() const {
  for (const Node* freshness : maps_) {
    refuse_jinja(*freshness);
    if (!freshness->is_map()) fail("`freshness` must be a map");
    ledger_.refuse_unread(*freshness);
  }
  Drafts drafts;
  if (sets_limit(error_after_)) drafts.push_back(check(*error_after_));
  if (sets_limit(warn_after_)) drafts.push_back(check(*warn_after_).set("on_fail", "warn"));
  return drafts;
}

Draft DbtFreshness::check(const Node& limit) const {
  if (!is_given(field_)) fail("with no `loaded_at_field`, only the warehouse knows the time");
  refuse_jinja(*field_);
  const std::string& unit = ledger_.required(limit, "period").as_text();
  const std::string age = age_of(ledger_.required(limit, "count").as_count(), unit);
  Draft draft = fresh(dbt_column(field_->as_text()), age);
  if (is_given(filter_)) draft.where(sql_fragment(filter_->as_text()));
  return draft;
}

}  // namespace sluice::importing
