// A table's anomalies, as cards. Record Anomalies share a card and a table, since a thousand tables are slow to load
// and to read.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "report/format.h"
#include "report/html_parts.h"

namespace sluice {
namespace {

/// A browser lays out only the cards that are in view.
constexpr size_t kMostRowsInCard = 25;

/// What comes of a failure that has this status.
std::string_view effect_of(Status status, const Result& result) {
  switch (status) {
    case Status::Failed:
    case Status::Error:
      return "closes the gate";
    case Status::Warned:
    case Status::NoRows:
      return "only warns";
    case Status::Quarantined:
      return label_in(result, status);
    case Status::Waived:
      return "waived";
    case Status::Passed:
    case Status::Learning:
      return "passed";
  }
  unreachable();
}

class Cards {
 public:
  explicit Cards(const ShownTable& shown) : shown_(shown) {
    for (size_t place = 0; place < shown.checks.size(); ++place) places_.emplace(shown.checks[place]->name, place);
  }

  View take() {
    // By the place of their gravest check, with its Shape Anomaly first.
    std::map<std::pair<size_t, Kind>, std::vector<const Anomaly*>> groups;
    for (const Anomaly& anomaly : shown_.table.anomalies) {
      groups[{gravest_place(anomaly), kind_of(anomaly)}].push_back(&anomaly);
      if (anomaly.type != Anomaly::Type::Record) continue;
      for (const FailedCheck& failed : anomaly.failed_checks) ++rows_told_[place_of(failed)];
    }
    for (const auto& [key, anomalies] : groups) {
      if (key.second != Kind::Shape) {
        add_records(key.first, anomalies);
        continue;
      }
      for (const Anomaly* anomaly : anomalies) add_shape(key.first, *anomaly);
    }
    return std::move(cards_);
  }

 private:
  enum class Kind { Shape, Record, RecordWithoutRow };

  static Kind kind_of(const Anomaly& anomaly) {
    if (anomaly.type == Anomaly::Type::Shape) return Kind::Shape;
    return anomaly.source_records.empty() ? Kind::RecordWithoutRow : Kind::Record;
  }

  /// Among ShownTable::checks, or past them if it is not there.
  [[nodiscard]] size_t place_of(const FailedCheck& failed) const {
    const auto found = places_.find(failed.check);
    return found != places_.end() ? found->second : shown_.checks.size();
  }

  [[nodiscard]] size_t gravest_place(const Anomaly& anomaly) const {
    size_t place = shown_.checks.size();
    for (const FailedCheck& failed : anomaly.failed_checks) place = std::min(place, place_of(failed));
    return place;
  }

  [[nodiscard]] const CheckResult& check_at(size_t place) const {
    static const CheckResult unknown{.status = Status::Failed};
    return place < shown_.checks.size() ? *shown_.checks[place] : unknown;
  }

  [[nodiscard]] View card_for(size_t place) const {
    const Status status = check_at(place).status;
    return {{"status", to_string(status)},
            {"effect", effect_of(status, shown_.result)},
            {"anchors", View::array()},
            {"source_records", nullptr}};
  }

  /// The first card to name a check gains its anchor.
  View view_of(const Anomaly& anomaly, size_t card_place, View& card) {
    const std::string link = anomaly.id && shown_.links.anomaly ? shown_.links.anomaly(*anomaly.id) : "";
    View view;
    view["id"] = anomaly.id ? View(*anomaly.id) : View();
    view["link"] = text_or_null(link);
    view["description"] = anomaly.description;
    View& numbers = view["check_numbers"] = View::array();
    View& statuses = view["statuses"] = View::array();
    View& failures = view["failed_checks"] = View::array();
    for (const FailedCheck& failed : anomaly.failed_checks) {
      const size_t place = place_of(failed);
      const Status status = check_at(place).status;
      View& failure = failures.emplace_back();
      failure["check"] = failed.check;
      failure["message"] = lines_view(failed.message);
      failure["effect"] = status != check_at(card_place).status ? View(effect_of(status, shown_.result)) : View();
      statuses.push_back(to_string(status));
      if (place == shown_.checks.size()) continue;
      numbers.push_back(shown_.number_of(check_at(place)));
      if (anchored_.insert(place).second) card["anchors"].push_back(numbers.back());
    }
    return view;
  }

  void add_shape(size_t place, const Anomaly& anomaly) {
    View card = card_for(place);
    card["shape"] = view_of(anomaly, place, card);
    card["source_records"] = source_records_view(anomaly.source_records, check_at(place).failed_rows);
    cards_.push_back(std::move(card));
  }

  void add_records(size_t place, std::span<const Anomaly* const> anomalies) {
    std::string extent = extent_of_rows(rows_told_[place], check_at(place).failed_rows);
    if (rows_told_[place] > anomalies.size())
      extent +=
          format(", {} of them under another check that they fail", grouped(rows_told_[place] - anomalies.size()));
    for (size_t first = 0; first < anomalies.size(); first += kMostRowsInCard) {
      const size_t count = std::min(kMostRowsInCard, anomalies.size() - first);
      add_card_of_records(place, anomalies.subspan(first, count), first == 0 ? extent : "continued");
    }
  }

  void add_card_of_records(size_t place, std::span<const Anomaly* const> anomalies, const std::string& extent) {
    View card = card_for(place);
    card["shape"] = nullptr;
    card["check"] = check_at(place).name;
    card["extent"] = extent;
    card["without_rows"] = View::array();
    std::vector<HeadedRecord> rows;
    for (const Anomaly* anomaly : anomalies) {
      View heading = view_of(*anomaly, place, card);
      if (anomaly->source_records.empty()) {
        card["without_rows"].push_back(std::move(heading));
      } else {
        rows.push_back({&anomaly->source_records.front(), std::move(heading)});
      }
    }
    if (!rows.empty()) card["source_records"] = records_view(std::move(rows), extent);
    cards_.push_back(std::move(card));
  }

  const ShownTable& shown_;
  std::unordered_map<std::string_view, size_t> places_;
  /// For each check's place, how many Record Anomalies name it.
  std::map<size_t, size_t> rows_told_;
  std::set<size_t> anchored_;
  View cards_ = View::array();
};

}  // namespace

View anomaly_cards(const ShownTable& shown) { return Cards(shown).take(); }

}  // namespace sluice
