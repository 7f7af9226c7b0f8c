#include "judge/finding.h"

#include "suite/suite.h"
#include "suite/to_filter.h"

namespace sluice {
namespace {

bool all_are_unreadable(const RowsFailed& rows) { return rows.unreadable == rows.failed; }

/// The message for each kind of finding.
class Wording {
 public:
  Wording(const Check& check, const Evidence& evidence) : check_(check), unreadable_(evidence.unreadable) {}

  std::string operator()(const RowsFailed& rows) const {
    if (unreadable_ && all_are_unreadable(rows)) return unreadable_rows();
    std::string message = format("{} in {} of {} asserted records{}{}", check_.claim.message, rows.failed,
                                 rows.asserted, check_.claim.message_end, filter_suffix(check_));
    if (!unreadable_) return message;
    return format("{}. {} of them cannot be read: {}", message, rows.unreadable, unreadable_->cause);
  }

  std::string operator()(const FigureRejected& figure) const {
    return figure.reason + check_.claim.message_end + filter_suffix(check_);
  }

  std::string operator()(const FigureUnreadable& figure) const {
    if (unreadable_) return unreadable_rows();
    return format("a value of {} cannot be read in {} of {} asserted records{}", figure.table, figure.unreadable,
                  figure.asserted, filter_suffix(check_));
  }

  std::string operator()(const NothingAsserted& /*nothing*/) const {
    return "no record was asserted" + filter_suffix(check_);
  }

  std::string operator()(const FilterNearlyMatches& filter) const {
    std::vector<std::string> filters;
    if (check_.filter) filters.push_back("the filter " + check_.filter_text);
    if (const std::string text = to_filter_text(check_); !text.empty()) filters.push_back("the to_filter " + text);
    return format("{} selects no record, but would select {} if case and surrounding space were ignored",
                  join_words(filters, "or"), filter.rows);
  }

  std::string operator()(const NotYetJudged& part) const { return part.caveat; }

 private:
  [[nodiscard]] std::string unreadable_rows() const {
    return format("{} in {} of {} asserted records{}", unreadable_->cause, unreadable_->rows, unreadable_->asserted,
                  filter_suffix(check_));
  }

  const Check& check_;
  const std::optional<Evidence::Unreadable>& unreadable_;
};

}  // namespace

std::string message_of(const Finding& finding, const Check& check, const Evidence& evidence) {
  std::string message = std::visit(Wording(check, evidence), finding);
  if (!evidence.remark.empty()) message += ". " + evidence.remark;
  const auto* rows = std::get_if<RowsFailed>(&finding);
  if (rows != nullptr && !rows->groups_named.empty()) message += ". " + rows->groups_named;
  if (rows != nullptr && !rows->elsewhere.empty()) message += ". " + rows->elsewhere;
  return message;
}

std::string statement_of(const RowsFailed& rows, const Check& check, const Evidence& evidence) {
  if (evidence.unreadable && all_are_unreadable(rows)) return evidence.unreadable->cause;
  return check.claim.message;
}

std::string filter_suffix(const Check& check) {
  return check.filter ? format(" (applied to records where {})", check.filter_text) : "";
}

}  // namespace sluice
