#include "exec/native/list_guard.h"

#include <atomic>
#include <deque>
#include <map>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "expr/elements.h"
#include "expr/single_values.h"
#include "value/inside_list.h"

namespace sluice {
namespace {

bool names_member(const std::string& field) { return field.find('.', field.find("[]")) != std::string::npos; }

/// A member of a list's objects. If none of them has it, it is misspelt, as a column that no row has would be.
struct Member {
  void look_for_it(Rows& rows) {
    if (is_found) return;
    const Vector& lists = rows.evaluator.values(*each->args[0]);
    ElementReader reader(*each);
    Arena arena;
    std::vector<Value> elements;
    for (size_t i = 0; i < rows.size && !reader.met_member(); ++i) reader.read(lists.at(i), arena, elements);
    if (reader.met_member()) is_found = true;
    if (reader.lacks_member()) is_lacking = true;
  }

  const Expr* each = nullptr;
  std::atomic<bool> is_found = false;
  std::atomic<bool> is_lacking = false;
};

/// The values of one table that must be single, and whose kind is known only row by row.
class Watch {
 public:
  /// It matters only in the rows that `filter` selects.
  void add(const ExprPtr& value, const ExprPtr& filter) {
    const bool is_stored_value = value->op == Op::Column || value->op == Op::Coalesce || value->op == Op::Case;
    if (is_stored_value && value->type.kind == Kind::Any) watched_.emplace_back(value, filter);
  }

  void add_operands(const ExprPtr& root, const ExprPtr& filter) {
    walk(root, [&](const Expr& node) {
      if (node.op == Op::EachElement && names_member(node.text)) members_.emplace_back(&node);
      if (!needs_single_values(node)) return;
      for (const ExprPtr& arg : node.args) add(arg, filter);
    });
  }

  [[nodiscard]] bool empty() const { return watched_.empty() && members_.empty(); }

  void look(Rows& rows) {
    for (Member& member : members_) member.look_for_it(rows);
    for (Watched& each : watched_) {
      const Vector& vector = rows.evaluator.values(*each.value);
      if (vector.layout != Layout::Values) continue;
      const uint8_t* selected = rows.select(nullptr, each.filter);
      for (size_t i = 0; i < rows.size; ++i) {
        if (is_many(vector.values()[i]) && selected[i] == kTrue) each.met_list = true;
      }
    }
  }

  void fail_if_met() const {
    for (const Watched& each : watched_) {
      if (each.met_list) fail_not_single(each.value);
    }
    for (const Member& member : members_) {
      if (member.is_lacking && !member.is_found)
        fail("no element of {} has what {} names", outermost_list_of(member.each->text), quote(member.each->text));
    }
  }

 private:
  struct Watched {
    ExprPtr value;
    ExprPtr filter;
    std::atomic<bool> met_list = false;
  };

  std::deque<Watched> watched_;
  std::deque<Member> members_;
};

/// For each of Measure::others().
using OtherWatches = std::map<const OtherTable*, Watch>;

class GuardedJob : public Job {
 public:
  GuardedJob(std::unique_ptr<Job> job, Watch own, OtherWatches others)
      : job_(std::move(job)), own_(std::move(own)), others_(std::move(others)) {}

  const uint8_t* take(Rows& rows) override {
    own_.look(rows);
    return job_->take(rows);
  }

  void take_other(Rows& rows, const OtherTable& other) override {
    others_.at(&other).look(rows);
    job_->take_other(rows, other);
  }

  void other_is_complete(const OtherTable& other) override { job_->other_is_complete(other); }
  [[nodiscard]] bool finds_failures_late() const override { return job_->finds_failures_late(); }

  void finish(Metric& out) override {
    own_.fail_if_met();
    for (const auto& [table, watch] : others_) watch.fail_if_met();
    job_->finish(out);
  }

  void add_bad_values_to(ValueCounts& total) const override { job_->add_bad_values_to(total); }

 private:
  std::unique_ptr<Job> job_;
  Watch own_;
  OtherWatches others_;
};

}  // namespace

std::unique_ptr<Job> guard_against_lists(std::unique_ptr<Job> job, const Measure& measure) {
  Watch own;
  for (const ExprPtr& root : measure.expressions())
    own.add_operands(root, root == measure.filter ? nullptr : measure.filter);
  if (const auto* lookup = measure.as<Lookup>()) {
    for (const ExprPtr& key : lookup->keys) own.add(key, measure.filter);
  }
  OtherWatches others;
  bool watches_any = !own.empty();
  for (const OtherTable* other : measure.others()) {
    Watch& watch = others[other];
    for (const ExprPtr& key : other->keys) watch.add(key, other->filter);
    for (const ExprPtr& root : other->expressions())
      watch.add_operands(root, root == other->filter ? nullptr : other->filter);
    watches_any |= !watch.empty();
  }
  if (!watches_any) return job;
  return std::make_unique<GuardedJob>(std::move(job), std::move(own), std::move(others));
}

}  // namespace sluice
