#include "history/waivers.h"

#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"
#include "history/last_check.h"
#include "history/redact.h"
#include "history/refusal.h"
#include "history/troubles.h"
#include "judge/waive.h"
#include "result/json.h"
#include "value/time.h"

namespace sluice::history {
namespace {

using State = GrantedWaiver::State;

constexpr int64_t kLongestWaiver = int64_t{86'400} * 365 * 100;

constexpr std::string_view kSelectWaivers = R"(
  SELECT id, granted_by, reason, ends_at, ends_by_clock, extent, columns, check_id, check_name, granted_at, revoked_by,
    revoked_at, is_typed, scan, covers_source, batch
  FROM waivers)";

/// A row of kSelectWaivers.
struct Stored {
  explicit Stored(const Row& row)
      : waiver{row.number(0), row.text(1), row.text(2), time_text(row.number(3))},
        ends_at(row.number(3)),
        ends_by_clock(row.number(4)),
        limit(read_part<Extent>(row.text(5))),
        columns(read_part<std::vector<std::string>>(row.text(6))),
        check_id(row.text(7)),
        check_name(row.text(8)),
        granted_at(row.text(9)),
        revoked_by(row.text(10)),
        revoked_at(row.text(11)),
        is_typed(row.truth(12)),
        scan(row.number(13)),
        covers_source(row.truth(14)),
        batch(row.text(15)) {}

  [[nodiscard]] State state(const Present& present) const {
    if (!revoked_at.empty()) return State::Revoked;
    return ends_at <= present.now || ends_by_clock <= present.clock ? State::Expired : State::Active;
  }

  Waiver waiver;
  int64_t ends_at;
  int64_t ends_by_clock;
  Extent limit;
  std::vector<std::string> columns;
  std::string check_id;
  std::string check_name;
  std::string granted_at;
  std::string revoked_by;
  std::string revoked_at;
  bool is_typed;
  int64_t scan;
  bool covers_source;
  std::string batch;
};

std::vector<Stored> waivers_of(const Database& database, int64_t lineage, int64_t ending_after = INT64_MIN) {
  std::vector<Stored> waivers;
  for (const Row& row :
       database(format("{} WHERE lineage = ?1 AND ends_by_clock > ?2", kSelectWaivers), lineage, ending_after))
    waivers.emplace_back(row);
  return waivers;
}

GrantedWaiver waiver_numbered(const Database& database, int64_t id, const Scope& scope, const Reader& reader) {
  const std::vector<GrantedWaiver> all = list_waivers(database, scope, true, reader);
  return *std::ranges::find(all, id, [](const GrantedWaiver& each) { return each.waiver.id; });
}

std::string in_words(const Stored& stored, bool is_masked) {
  std::string words = limit_in_words(stored.limit, is_masked);
  if (!stored.is_typed) words += format(", as in scan #{}", stored.scan);
  if (!stored.batch.empty()) words += ", and only in the batch " + stored.batch;
  return stored.covers_source ? words : words + ", and only in data given in place of the source";
}

void end_waiver(const Database& database, int64_t id, const Present& present) {
  database("UPDATE waivers SET revoked_by = ?2, revoked_at = ?3 WHERE id = ?1", id, present.user,
           time_text(present.now));
}

int64_t seconds_until(const std::string& until, const Present& present) {
  if (until.empty()) fail("a waiver needs an end: give --until, as 2d or 2027-01-31");
  const Value span = parse_duration(until);
  const Value moment = parse_moment(until, Zone());
  if (!span.is_fixed_duration() && !moment.present())
    fail("`until` must be a span such as 12h or 2d, or an ISO 8601 time, not {}", quote(until));
  const Int128 seconds = moment.present() ? moment.exact / kNanosPerSecond - present.now : span.exact / kNanosPerSecond;
  if (seconds <= 0) fail("`until` must be later than now, which is {}", time_text(present.now));
  if (seconds > kLongestWaiver) fail("`until` is more than 100 years away");
  return static_cast<int64_t>(seconds);
}

/// Those whose values its extent is made of.
std::vector<std::string> columns_behind(const CheckResult& check, const Extent& extent) {
  if (!check.exposure || (!check.exposure->figure_is_of_values && extent.faults.empty())) return {};
  std::vector<std::string> columns = check.exposure->columns;
  columns.insert(columns.end(), check.exposure->counterparts.begin(), check.exposure->counterparts.end());
  return columns;
}

}  // namespace

std::map<std::string, StandingWaiver> standing_waivers(const Database& database, int64_t lineage, bool is_of_source,
                                                       const std::string& batch, const Present& present) {
  std::map<std::string, StandingWaiver> standing;
  for (const Stored& stored : waivers_of(database, lineage, present.clock)) {
    if (is_of_source && !stored.covers_source) continue;
    if (stored.state(present) != State::Active) continue;
    if (stored.batch == batch) standing[stored.check_id] = {stored.waiver, stored.limit};
    if (stored.batch.empty()) standing.try_emplace(stored.check_id, stored.waiver, stored.limit);
  }
  return standing;
}

GrantedWaiver grant_waiver(const Database& database, const Scope& scope, const WaiverRequest& request,
                           const Reader& reader) {
  const Present& present = reader.present;
  const Deadline end(present, blaming("until", [&] { return seconds_until(request.until, present); }));
  if (trim_unicode(request.reason).empty()) refuse("reason", "a waiver needs a reason: give --reason TEXT");
  const auto [lineage, scan, is_of_source, check] =
      last_result_of_check(database, scope, request.check, reader, request.batch);
  const Value now = Value::of(Kind::Timestamp, Int128{present.now} * kNanosPerSecond);
  const Extent limit =
      blaming(request.up_to.empty() ? "check" : "up_to", [&] { return limit_for(check, request.up_to, now); });
  for (const Stored& earlier : waivers_of(database, lineage.id, present.clock)) {
    if (earlier.check_id == check.id && earlier.batch == request.batch && earlier.revoked_at.empty())
      end_waiver(database, earlier.waiver.id, present);
  }
  mark_as_waived(database, lineage.id, check.id, request.batch);
  const int64_t id = database.next_id("waivers");
  database("INSERT INTO waivers VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, NULL, NULL, ?15)",
           id, lineage.id, check.id, check.name, write_part(limit), !request.up_to.empty(), scan,
           is_of_source || !request.up_to.empty(), write_part(columns_behind(check, limit)),
           escape_bad_bytes(request.reason), present.user, time_text(present.now), end.at, end.by_clock, request.batch);
  return waiver_numbered(database, id, scope, reader);
}

std::vector<GrantedWaiver> waivers_of_table(const Database& database, const Lineage& lineage, bool with_ended,
                                            const Reader& reader) {
  std::vector<GrantedWaiver> waivers;
  for (const Stored& stored : waivers_of(database, lineage.id)) {
    const State state = stored.state(reader.present);
    if (!with_ended && state != State::Active) continue;
    const std::optional<MaskedFields> masks = reader.masks_of(lineage);
    const bool is_masked = masks ? masks->with(lineage.masks).touch_any(stored.columns) : !stored.columns.empty();
    waivers.push_back({stored.waiver, state, lineage.key.suite, lineage.key.env, lineage.name, stored.check_name,
                       in_words(stored, is_masked), stored.granted_at, stored.revoked_by, stored.revoked_at,
                       stored.batch});
  }
  return waivers;
}

std::vector<GrantedWaiver> list_waivers(const Database& database, const Scope& scope, bool with_ended,
                                        const Reader& reader) {
  std::vector<GrantedWaiver> waivers;
  for (const Lineage& lineage : lineages_of_tables(database, scope))
    std::ranges::move(waivers_of_table(database, lineage, with_ended, reader), std::back_inserter(waivers));
  std::ranges::sort(waivers, {}, [](const GrantedWaiver& each) { return each.waiver.id; });
  return waivers;
}

GrantedWaiver revoke_waiver(const Database& database, const Scope& scope, const std::string& check_or_number,
                            const Reader& reader) {
  const std::vector<GrantedWaiver> active = list_waivers(database, scope, false, reader);
  std::vector<std::string> numbers;
  std::vector<int64_t> named;
  std::vector<int64_t> numbered;
  for (const GrantedWaiver& each : active) {
    const std::string number = std::to_string(each.waiver.id);
    if (check_or_number == number || check_or_number == "#" + number) numbered.push_back(each.waiver.id);
    if (check_or_number != each.check) continue;
    named.push_back(each.waiver.id);
    numbers.push_back(format("{} in {}", number, each.table));
  }
  if (named.size() > 1)
    fail("{} has several waivers ({}); give one's number, or --table NAME", check_or_number, list_of(numbers, 10));
  if (named.empty() && numbered.empty())
    fail("no waiver in force is for a check named {}, or has that number; `sluice waive --list` shows them",
         quote(check_or_number));
  return revoke_waiver_numbered(database, scope, named.empty() ? numbered[0] : named[0], reader);
}

GrantedWaiver revoke_waiver_numbered(const Database& database, const Scope& scope, int64_t id, const Reader& reader) {
  end_waiver(database, id, reader.present);
  return waiver_numbered(database, id, scope, reader);
}

void end_waivers_of_check(const Database& database, const std::string& suite, const std::string& table,
                          const std::string& check_id, const Present& present) {
  for (const Row& lineage : database("SELECT id FROM lineages WHERE suite = ?1 AND table_key = ?2", suite, table)) {
    for (const Stored& stored : waivers_of(database, lineage.number(0), present.clock)) {
      if (stored.check_id == check_id && stored.revoked_at.empty()) end_waiver(database, stored.waiver.id, present);
    }
  }
}

void hide_in_waivers(const Database& database, int64_t lineage, const MaskedFields& masks) {
  for (const Stored& stored : waivers_of(database, lineage)) {
    if (stored.is_typed || !masks.touch_any(stored.columns)) continue;
    database("UPDATE waivers SET extent = ?2 WHERE id = ?1", stored.waiver.id,
             write_part(without_values(stored.limit)));
  }
}

}  // namespace sluice::history
