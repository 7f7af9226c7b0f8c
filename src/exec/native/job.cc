#include "exec/native/job.h"

#include <algorithm>
#include <cstring>

namespace sluice {
namespace {

void apply_filter(const uint8_t* __restrict wanted, size_t count, uint8_t* __restrict outcomes) {
  for (size_t i = 0; i < count; ++i) {
    const uint8_t otherwise = wanted[i] == kUndecidable ? uint8_t{kUndecidable} : kSkipped;
    outcomes[i] = wanted[i] == kTrue ? outcomes[i] : otherwise;
  }
}

void make_marked_undecidable(const uint8_t* __restrict marks, size_t count, uint8_t* __restrict outcomes) {
  for (size_t i = 0; i < count; ++i) outcomes[i] = marks[i] != 0 ? uint8_t{kUndecidable} : outcomes[i];
}

void skip_marked(const uint8_t* __restrict marks, size_t count, uint8_t* __restrict outcomes) {
  for (size_t i = 0; i < count; ++i) outcomes[i] = marks[i] != 0 ? kSkipped : outcomes[i];
}

}  // namespace

std::unique_ptr<Job> job_of_kind(const Measure& measure, const JobSetting& setting) {
  const auto of_its_kind = [&](const auto& kind) { return job_for(kind, measure.filter, setting); };
  const auto never_scanned = [](const Query&) -> std::unique_ptr<Job> { unreachable(); };
  return std::visit(ByKind{of_its_kind, never_scanned}, measure.kind);
}

const uint8_t* Rows::select(const uint8_t* truths, const ExprPtr& filter) {
  const bool has_marks = malformed != nullptr || excluded != nullptr || unreadable_groups != nullptr;
  if (truths != nullptr && !filter && !has_marks) return truths;
  const size_t count = size;
  const uint8_t* wanted = filter ? evaluator.truths(*filter) : nullptr;
  uint8_t* out = selected_.room(count);
  if (truths != nullptr) {
    std::memcpy(out, truths, count);
  } else {
    std::memset(out, kTrue, count);
  }
  if (unreadable_groups != nullptr) make_marked_undecidable(unreadable_groups, count, out);
  if (wanted != nullptr) apply_filter(wanted, count, out);
  if (malformed != nullptr) skip_marked(malformed, count, out);
  if (excluded != nullptr) skip_marked(excluded, count, out);
  return out;
}

void Tally::count(const uint8_t* outcomes, const Rows& rows) {
  const size_t passed = count_bytes(outcomes, rows.size, kTrue);
  asserted += passed;
  if (passed == rows.size) return;
  const size_t refuted = count_bytes(outcomes, rows.size, kFalse);
  const size_t undecidable = count_bytes(outcomes, rows.size, kUndecidable);
  missing += count_bytes(outcomes, rows.size, kUnknown);
  asserted += refuted + undecidable;
  failed += refuted + undecidable;
  unreadable += undecidable;
  if (refuted + undecidable > 0) add_to_part_of(rows.first, refuted + undecidable);
  if (refuted > 0) failed_rows.add_marked(rows.first, rows.size, outcomes, kFalse);
  if (undecidable > 0) {
    failed_rows.add_marked(rows.first, rows.size, outcomes, kUndecidable);
    const RowId row = rows.first + (std::find(outcomes, outcomes + rows.size, kUndecidable) - outcomes);
    first_unreadable = std::min(row, first_unreadable.value_or(row));
  }
}

void Tally::add_to(Metric& total) const {
  total.asserted += asserted;
  total.failed += failed;
  total.missing += missing;
  total.unreadable += unreadable;
  total.failed_rows.add(failed_rows);
  total.failed_by_part.resize(std::max(total.failed_by_part.size(), failed_by_part.size()));
  for (size_t part = 0; part < failed_by_part.size(); ++part) total.failed_by_part[part] += failed_by_part[part];
  if (const auto row = first_unreadable) total.first_unreadable = std::min(*row, total.first_unreadable.value_or(*row));
}

}  // namespace sluice
