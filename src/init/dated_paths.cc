#include "init/dated_paths.h"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "init/personal.h"
#include "init/privacy.h"
#include "series/list_batches.h"
#include "store/url.h"
#include "table/names.h"
#include "value/batch_name.h"

namespace sluice {
namespace {

using Texts = std::vector<std::string>;

/// The name of a file or folder, cut around its date.
struct DatedName {
  std::string before;
  std::string date;
  std::string after;
};

/// A month, a day or an hour. Two digits after another mark than `T` may number a part, and are not taken for an hour.
std::optional<DatedName> cut_at_date(const std::string& name) {
  static const RE2 dated(R"((|.*?\D)(\d{4}[-_.]\d\d[-_.]\d\d(?:T\d\d)?|\d{8}(?:T?\d\d)?|\d{4}[-_]?\d\d)(|\D.*))",
                         RE2::Latin1);
  DatedName cut;
  if (!RE2::FullMatch(name, dated, &cut.before, &cut.date, &cut.after) || !batch_named(cut.date).start)
    return std::nullopt;
  return cut;
}

std::string variable_for(const std::string& date) {
  const auto digits = std::ranges::count_if(date, is_digit);
  if (digits == std::ssize(std::string_view("YYYYMM"))) return "MONTH";
  return digits == std::ssize(std::string_view("YYYYMMDD")) ? "DAY" : "HOUR";
}

bool are_all_alike(const Texts& texts) { return std::ranges::count(texts, texts[0]) == std::ssize(texts); }

/// The `key=` that all the names start with, if any.
std::string shared_key(const Texts& names) {
  const std::string key = names[0].substr(0, names[0].find('=') + 1);
  return std::ranges::all_of(names, [&](const std::string& name) { return name.starts_with(key); }) ? key : "";
}

/// The `.csv` or `.csv.gz` that all the names end with, if any.
std::string shared_ending(const Texts& names) {
  const size_t dot = without_compression(names[0]).rfind('.');
  const std::string ending = dot == std::string::npos ? "" : names[0].substr(dot);
  return std::ranges::all_of(names, [&](const std::string& name) { return name.ends_with(ending); }) ? ending : "";
}

/// What all the names start with, short of any digit.
std::string shared_start(const Texts& names) {
  std::string start(names[0].begin(), std::ranges::find_if(names[0], is_digit));
  for (const std::string& name : names) start.erase(std::ranges::mismatch(start, name).in1, start.end());
  return is_utf8(start) ? start : "";
}

/// The paths of a table's files, side by side.
class PathLevels {
 public:
  /// It has no levels unless all are equally deep.
  explicit PathLevels(const Texts& paths) {
    for (const std::string& path : paths) {
      const Texts names = split(path, '/');
      if (levels_.empty()) levels_.resize(names.size());
      if (names.size() != levels_.size()) {
        levels_.clear();
        return;
      }
      for (size_t level = 0; level < names.size(); ++level) levels_[level].push_back(names[level]);
    }
    choose_dated_level();
  }

  /// One for each file. Empty if no level has a date in every name.
  [[nodiscard]] const Texts& dates() const { return dates_; }

  [[nodiscard]] bool has_masked_date(const Texts& masked) const {
    return std::ranges::any_of(levels_, [&](const Texts& names) {
      return cut_at_date(names[0]) && shown_location(names[0], masked).ends_with(kMasked);
    });
  }

  /// The column that the dated folder supplies, if any.
  [[nodiscard]] std::string dated_key() const {
    const std::string key = is_of_files(dated_) ? "" : shared_key(levels_[dated_]);
    return key.empty() ? "" : percent_decode(key.substr(0, key.size() - 1));
  }

  /// With `takes_any_file`, it finds every file of this format in a dated folder, whatever its name.
  [[nodiscard]] std::string pattern(const std::string& mention, bool takes_any_file) const {
    Texts names;
    for (size_t level = 0; level < levels_.size(); ++level) {
      if (level == dated_) {
        names.push_back(dated_pattern(mention));
      } else if (is_of_files(level)) {
        names.push_back(file_pattern(takes_any_file));
      } else {
        names.push_back(folder_pattern(level));
      }
    }
    return join(names, "/");
  }

 private:
  [[nodiscard]] bool is_of_files(size_t level) const { return level + 1 == levels_.size(); }

  /// The first of those with the most dates, so that days are preferred to the month's folder that holds them.
  void choose_dated_level() {
    size_t most = 0;
    for (size_t level = 0; level < levels_.size(); ++level) {
      Texts before, dates, after;
      for (const std::string& name : levels_[level]) {
        const std::optional<DatedName> cut = cut_at_date(name);
        if (!cut || (!dates.empty() && cut->date.size() != dates[0].size())) break;
        before.push_back(cut->before);
        dates.push_back(cut->date);
        after.push_back(cut->after);
      }
      const size_t distinct = std::set(dates.begin(), dates.end()).size();
      if (dates.size() < levels_[level].size() || distinct <= most) continue;
      most = distinct;
      dated_ = level;
      before_ = std::move(before);
      dates_ = std::move(dates);
      after_ = std::move(after);
    }
  }

  [[nodiscard]] std::string dated_pattern(const std::string& mention) const {
    const std::string before = are_all_alike(before_) ? before_[0] : shared_key(before_) + "*";
    const bool is_fixed_after = are_all_alike(after_) && std::ranges::none_of(after_[0], is_digit);
    return before + mention + (is_fixed_after ? after_[0] : "*" + shared_ending(after_));
  }

  [[nodiscard]] std::string file_pattern(bool takes_any_file) const {
    const Texts& names = levels_.back();
    const std::string ending = shared_ending(names);
    if (takes_any_file) return "*" + ending;
    if (are_all_alike(names) && std::ranges::none_of(names[0], is_digit)) return names[0];
    return shared_start(names).substr(0, names[0].size() - ending.size()) + "*" + ending;
  }

  [[nodiscard]] std::string folder_pattern(size_t level) const {
    const Texts& names = levels_[level];
    const std::string key = shared_key(names);
    const std::string value = names[0].substr(key.size());
    const bool is_year_or_month = value.size() >= 4 && dates_[0].starts_with(value);
    const bool will_vary = is_year_or_month || (level > dated_ && !key.empty());
    return are_all_alike(names) && !will_vary ? names[0] : key + "*";
  }

  std::vector<Texts> levels_;
  size_t dated_ = 0;
  // The parts of the names at that level.
  Texts before_;
  Texts dates_;
  Texts after_;
};

Texts paths_at(const std::string& location, const Texts& masked) {
  Texts paths;
  for (const FoundFile& found : find_files({{location}}, masked).files) paths.push_back(found.file->path);
  return paths;
}

/// Whether a run would find these files and batches, and no others.
bool finds_just(const Texts& paths, const DatedPaths& dated, const Texts& masked) {
  try {
    Texts listed;
    for (const FoundBatch& batch : list_batches({{dated.location}}, dated.mention(), masked))
      listed.push_back(batch.named.name);
    return std::ranges::equal(listed, dated.parts_by_batch | std::views::keys) &&
           paths_at(with_any_batch(dated.location, dated.mention()), masked) == paths;
  } catch (const Error&) {
    return false;
  }
}

/// A batch cannot be read if a mask or a reading option names a column that it lacks.
bool can_each_batch_be_read(const TableProfile& table, const DatedPaths& dated) {
  Texts named = fields_to_mask(table);
  std::ranges::copy(table.spec.options.null_values_by_field | std::views::keys, std::back_inserter(named));
  std::ranges::copy(table.spec.options.types | std::views::keys, std::back_inserter(named));
  return std::ranges::all_of(dated.parts_by_batch | std::views::values, [&](const std::vector<size_t>& parts) {
    const std::unique_ptr<Table> batch = table.data_of(parts);
    return std::ranges::none_of(
        named, [&](const std::string& field) { return matching_columns(batch->columns(), field).empty(); });
  });
}

}  // namespace

std::optional<DatedPaths> find_dated_paths(const TableProfile& table) {
  if (table.data->residence() != Residence::Files) return std::nullopt;
  Texts paths;
  for (const Table::Part& part : table.data->parts()) {
    const bool is_stream = part.file->fingerprint.empty();
    if (is_stream || part.file->path.find('$') != std::string::npos) return std::nullopt;
    paths.push_back(part.file->path);
  }
  const Texts masked = masks_in_force(table);
  const PathLevels levels(paths);
  if (levels.dates().empty() || levels.has_masked_date(masked)) return std::nullopt;

  DatedPaths dated{.variable = variable_for(levels.dates()[0]), .column = levels.dated_key()};
  for (size_t part = 0; part < paths.size(); ++part) dated.parts_by_batch[levels.dates()[part]].push_back(part);
  const std::string& typed = table.spec.where.locations.at(0);
  if (dated.parts_by_batch.size() == 1 && typed.find(levels.dates()[0]) != std::string::npos) return std::nullopt;
  if (!can_each_batch_be_read(table, dated)) return std::nullopt;
  const std::string settings(is_url(typed) ? query_of(typed) : "");
  for (const bool takes_any_file : {true, false}) {
    const std::string pattern = levels.pattern(dated.mention(), takes_any_file);
    dated.location = pattern + settings;
    if (!holds_email(shown_location(pattern, masked)) && finds_just(paths, dated, masked)) return dated;
  }
  return std::nullopt;
}

std::string name_without_date(const TableSpec& table) {
  constexpr std::string_view kMarks = "-_. ";
  const Texts& locations = table.where.locations;
  const std::optional<DatedName> cut = cut_at_date(table.name);
  if (!cut || locations.size() < 2 || table.name != stem_of(locations[0])) return table.name;
  std::string before = cut->before.substr(0, cut->before.find_last_not_of(kMarks) + 1);
  if (!before.empty()) return before;
  const auto word = std::ranges::find_if(
      cut->after, [&](char c) { return !is_digit(c) && c != ':' && kMarks.find(c) == std::string_view::npos; });
  if (word != cut->after.end()) return {word, cut->after.end()};
  return stem_of(locations[0].substr(0, locations[0].find(cut->date)));
}

}  // namespace sluice
