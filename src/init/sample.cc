#include "init/sample.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "init/assumed_header.h"
#include "store/file_format.h"
#include "suite/settings.h"
#include "value/number.h"
#include "value/spelling.h"

namespace sluice {
namespace {

void open(TableProfile& table, const Planning& planning) {
  table.data = open_table(table.spec, {.options = table.spec.options,
                                       .other_fields = table.spec.masked,
                                       .masked = table.spec.masked,
                                       .any_mask = !table.spec.masked.empty(),
                                       .every_column = true,
                                       .resources = planning.resources,
                                       .sessions = planning.sessions.get()});
  table.make_binder(planning.now);
}

void adopt(TableProfile& table, const std::string& line) {
  const Node setting = parse_yaml(line, "").children.at(0);
  find_setting(setting).apply(setting, "", table.spec);
  table.setting_lines.push_back({line});
}

void suggest(TableProfile& table, const std::string& line) {
  table.setting_lines.push_back({.text = line, .is_suggestion = true});
}

/// Whether the line that was taken for the header names several columns, and most records have as many cells.
bool header_fits(const TableProfile& table, const Sample& sample) {
  const std::vector<Column>& columns = table.data->columns();
  const bool names_second_column = columns.size() > 1 && columns[1].name != "column2";
  return names_second_column && sample.malformed * 2 <= sample.rows;
}

/// Under a title of one cell, the records may look like one column too, but are full of separators.
bool is_truly_one_column(const Sample& sample) {
  if (sample.malformed > 0 || sample.texts.size() != 1) return false;
  const auto holds_separator = [](const std::string& text) { return text.find_first_of(";\t|") != std::string::npos; };
  return std::ranges::count_if(sample.texts[0], holds_separator) * 2 <= std::ssize(sample.texts[0]);
}

bool may_start_with_titles(const TableProfile& table, const Sample& sample) {
  const ReadOptions& options = table.spec.options;
  if (!has_header_line(table.data->first_format()) || !options.has_header || options.skip_rows > 0) return false;
  return !header_fits(table, sample) && !is_truly_one_column(sample);
}

/// Opens the table again without its first lines. Nothing if that fails, or if the header then holds a number.
std::optional<Sample> sample_below(size_t lines, TableProfile& table, const Planning& planning) {
  table.spec.options.skip_rows = lines;
  try {
    open(table, planning);
    Sample sample = take_sample(table, planning.resources);
    const auto is_named_by_number = [](const Column& column) { return parse_number(column.name).present(); };
    if (std::ranges::any_of(table.data->columns(), is_named_by_number)) return std::nullopt;
    return sample;
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// With no checks to name the columns, the header is the first line under which the records fit.
void skip_titles(TableProfile& table, const Planning& planning, Sample& sample) {
  constexpr uint64_t kMostLines = 20;
  if (!may_start_with_titles(table, sample)) return;
  for (size_t lines = 1; lines < std::min(sample.rows, kMostLines); ++lines) {
    std::optional<Sample> below = sample_below(lines, table, planning);
    if (!below) continue;
    sample = std::move(*below);
    if (header_fits(table, sample)) {
      adopt(table, format("skip_rows: {}", lines));
      return;
    }
  }
  table.spec.options.skip_rows = 0;
  open(table, planning);
  sample = take_sample(table, planning.resources);
}

/// Whether the column is text as it is read now, and could be of the kind under some other spelling.
bool is_oddly_spelled(const std::vector<std::string>& column, Kind kind, const Locale& locale) {
  const auto is_plain_number = [](const std::string& text) { return parse_number(text).present(); };
  return guess_kind(column, locale) == Kind::Text && !std::ranges::all_of(column, is_plain_number) &&
         !spellings_of({column.begin(), column.end()}, kind).empty();
}

/// One setting serves the whole table, so it must suit every column of numbers. None if no column needs one.
std::vector<Spelling> number_spellings(const Sample& sample, const Locale& locale) {
  if (!locale.plain_numbers()) return {};
  std::vector<std::string_view> texts;
  bool is_needed = false;
  for (const std::vector<std::string>& column : sample.texts) {
    const bool is_odd = is_oddly_spelled(column, kAnyNumber, locale);
    if (is_odd) is_needed = true;
    if (is_odd || is_number(guess_kind(column, locale))) texts.insert(texts.end(), column.begin(), column.end());
  }
  return is_needed ? spellings_of(texts, kAnyNumber) : std::vector<Spelling>();
}

/// Those that suit the first column that needs one.
std::vector<Spelling> time_spellings(const Sample& sample, const Locale& locale) {
  if (!locale.date_format.empty()) return {};
  for (const std::vector<std::string>& column : sample.texts) {
    if (is_oddly_spelled(column, Kind::Timestamp, locale))
      return spellings_of({column.begin(), column.end()}, Kind::Timestamp);
  }
  return {};
}

/// Adopts the spelling if there is just one, and leaves several for the user to choose from.
void choose_spelling(TableProfile& table, const std::vector<Spelling>& found, std::string_view of_what) {
  if (found.empty()) return;
  if (found.size() == 1) {
    for (const std::string& line : found[0].settings) adopt(table, line);
    return;
  }
  suggest(table, format("The {} can be read in more than one way. Keep the right one:", of_what));
  for (const Spelling& spelling : found) {
    for (const std::string& line : spelling.settings) suggest(table, line);
  }
}

/// A first line that holds personal values is a record, and must not become the columns' names.
void keep_record_out_of_header(TableProfile& table, const Planning& planning, Sample& sample) {
  const std::vector<size_t> personal = personal_cells_in_header(table);
  if (personal.empty()) return;
  adopt(table, "header: false  # the first line looks like a record; list the columns' names here");
  open(table, planning);
  for (const size_t position : std::set(personal.begin(), personal.end())) {
    if (position < table.data->columns().size()) table.spec.masked.push_back(table.data->columns()[position].name);
  }
  sample = take_sample(table, planning.resources);
}

void add_row(const TableProfile& table, const Batch& batch, size_t row, Sample& sample) {
  const std::vector<Column>& columns = table.data->columns();
  ++sample.rows;
  if (batch.malformed != nullptr) sample.malformed += batch.malformed[row];
  for (size_t i = 0; i < columns.size(); ++i) {
    const Value value = batch.columns[i].at(row);
    std::string text(first_code_points(to_text(value), 200));
    const bool is_null_word = is_text(value.kind) && table.binder->is_null_word(columns[i].name, text);
    if (value.present() && !is_null_word) sample.texts[i].push_back(std::move(text));
  }
}

/// A zero in front makes it a code, as in a postcode.
bool is_code_of_digits(const std::string& text) {
  return text.size() > 1 && text[0] == '0' && std::ranges::all_of(text, is_digit);
}

}  // namespace

Sample take_sample(const TableProfile& table, const Resources& resources) {
  struct Enough {};
  const std::vector<Column>& columns = table.data->columns();
  const uint64_t most = std::clamp<uint64_t>(200'000 / std::max<size_t>(columns.size(), 1), 20, 2000);
  Sample sample{.texts = std::vector<std::vector<std::string>>(columns.size())};
  ScanRequest request{.columns = std::vector<size_t>(columns.size()), .resources = resources};
  std::iota(request.columns.begin(), request.columns.end(), 0);
  const auto take = [&](const Batch& batch) {
    for (size_t row = 0; row < batch.size; ++row) {
      if (sample.rows == most) throw Enough();
      add_row(table, batch, row, sample);
    }
  };
  try {
    for (size_t part = 0; part < table.data->parts().size(); ++part) table.data->scan_part(part, request, take);
  } catch (const Enough&) {
    return sample;
  }
  return sample;
}

Sample open_with_needed_options(TableProfile& table, const Planning& planning) {
  open(table, planning);
  Sample sample = take_sample(table, planning.resources);
  skip_titles(table, planning, sample);
  keep_record_out_of_header(table, planning, sample);
  choose_spelling(table, number_spellings(sample, table.spec.options.locale), "numbers");
  choose_spelling(table, time_spellings(sample, table.spec.options.locale), "dates");
  table.make_binder(planning.now);
  return sample;
}

Kind guess_kind(const std::vector<std::string>& texts, const Locale& locale) {
  if (texts.empty()) return Kind::Missing;
  if (std::ranges::any_of(texts, is_code_of_digits)) return Kind::Text;
  Arena unused;
  for (const Kind kind : {Kind::Integer, kAnyNumber, Kind::Boolean, Kind::Date, Kind::Timestamp}) {
    const auto is_of_kind = [&](const std::string& text) {
      return read_as(Value::of(Kind::Cell, text), kind, locale, unused).present();
    };
    if (std::ranges::all_of(texts, is_of_kind)) return kind;
  }
  return Kind::Text;
}

}  // namespace sluice
