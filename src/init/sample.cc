#include "init/sample.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "init/privacy.h"
#include "suite/settings.h"
#include "value/number.h"
#include "value/spelling.h"

namespace sluice {
namespace {

void open(TableProfile& table, const Planning& planning) {
  table.data = open_table(table.spec,
                          {.options = table.spec.options,
                           .other_fields = table.spec.masked,
                           .masked = table.spec.masked,
                           .any_mask = !table.spec.masked.empty(),
                           .every_column = true,
                           .resources = planning.resources,
                           .sessions = planning.sessions.get()},
                          table.spec.masked);
  table.make_binder(planning.now);
}

void adopt(TableProfile& table, const std::string& line) {
  const Node setting = parse_yaml(line, "").children.at(0);
  find_setting(setting).apply(setting, "", table.spec);
  table.setting_lines.push_back(line);
}

/// With no checks to name the columns, the header is the first line under which the records fit.
void skip_titles(TableProfile& table, const Planning& planning, Sample& sample) {
  const auto fits = [&] {
    return sample.malformed * 2 <= sample.rows && table.data->columns().size() > 1 &&
           table.data->columns()[1].name != "column2";
  };
  const auto holds_separator = [](const std::string& text) { return text.find_first_of(";\t|") != std::string::npos; };
  const bool is_one_column = sample.malformed == 0 && sample.texts.size() == 1 &&
                             std::ranges::count_if(sample.texts[0], holds_separator) * 2 <= std::ssize(sample.texts[0]);
  const Table::Part& first = table.data->parts()[0];
  const bool has_titles = first.format <= FileFormat::Tsv || first.format == FileFormat::Xlsx;
  if (!has_titles || !table.spec.options.has_header || table.spec.options.skip_rows > 0 || fits() || is_one_column)
    return;
  for (size_t lines = 1; lines < std::min<uint64_t>(sample.rows, 20); ++lines) {
    table.spec.options.skip_rows = lines;
    try {
      open(table, planning);
      const Sample below = take_sample(table, planning.resources);
      if (std::ranges::all_of(table.data->columns(),
                              [](const Column& column) { return !parse_number(column.name).present(); })) {
        sample = below;
        if (fits()) return adopt(table, format("skip_rows: {}", lines));
      }
    } catch (const Error&) {
      continue;
    }
  }
  table.spec.options.skip_rows = 0;
  open(table, planning);
  sample = take_sample(table, planning.resources);
}

void choose_spelling(TableProfile& table, const Sample& sample, Kind kind) {
  const Locale& locale = table.spec.options.locale;
  if (is_moment(kind) ? !locale.date_format.empty() : !locale.plain_numbers()) return;
  // One setting serves the whole table, so it must suit every column of numbers.
  std::vector<std::string_view> texts;
  bool needed = false;
  for (const std::vector<std::string>& column : sample.texts) {
    const Kind plain = guess_kind(column, locale);
    const auto is_plain_number = [](const std::string& text) { return parse_number(text).present(); };
    const bool odd = plain == Kind::Text && !std::ranges::all_of(column, is_plain_number) &&
                     !spellings_of({column.begin(), column.end()}, kind).empty();
    if ((odd && (!needed || !is_moment(kind))) || (is_number(plain) && !is_moment(kind)))
      texts.insert(texts.end(), column.begin(), column.end());
    needed |= odd;
  }
  const std::vector<Spelling> found = needed ? spellings_of(texts, kind) : std::vector<Spelling>();
  if (found.size() == 1) {
    for (const std::string& line : found[0].settings) adopt(table, line);
    return;
  }
  if (!found.empty())
    table.setting_lines.push_back(format("# The {} can be read in more than one way. Keep the right one:",
                                         is_moment(kind) ? "dates" : "numbers"));
  for (const Spelling& spelling : found) {
    for (const std::string& line : spelling.settings) table.setting_lines.push_back("# " + line);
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

}  // namespace

Sample take_sample(const TableProfile& table, const Resources& resources) {
  struct Enough {};
  const std::vector<Column>& columns = table.data->columns();
  const uint64_t most = std::clamp<uint64_t>(200'000 / std::max<size_t>(columns.size(), 1), 20, 2000);
  Sample sample{.texts = std::vector<std::vector<std::string>>(columns.size())};
  ScanRequest request{.columns = std::vector<size_t>(columns.size()), .resources = resources};
  std::iota(request.columns.begin(), request.columns.end(), 0);
  const auto take = [&](const Batch& batch) {
    for (size_t row = 0; row < batch.size; ++row, ++sample.rows) {
      if (sample.rows == most) throw Enough();
      sample.malformed += batch.malformed != nullptr ? batch.malformed[row] : 0;
      for (size_t i = 0; i < columns.size(); ++i) {
        const Value value = batch.columns[i].at(row);
        std::string text(first_code_points(to_text(value), 200));
        const bool is_word = is_text(value.kind) && table.binder->is_null_word(columns[i].name, text);
        if (value.present() && !is_word) sample.texts[i].push_back(std::move(text));
      }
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
  choose_spelling(table, sample, Kind::Decimal);
  choose_spelling(table, sample, Kind::Timestamp);
  table.make_binder(planning.now);
  return sample;
}

Kind guess_kind(const std::vector<std::string>& texts, const Locale& locale) {
  if (texts.empty()) return Kind::Missing;
  // A zero in front makes it a code, as in a postcode.
  if (std::ranges::any_of(texts, [](const std::string& text) {
        return text.size() > 1 && text[0] == '0' && std::ranges::all_of(text, is_digit);
      }))
    return Kind::Text;
  Arena unused;
  for (const Kind kind : {Kind::Integer, Kind::Decimal, Kind::Boolean, Kind::Date, Kind::Timestamp}) {
    if (std::ranges::all_of(texts, [&](const std::string& text) {
          return read_as(Value::of(Kind::Cell, text), kind, locale, unused).present();
        }))
      return kind;
  }
  return Kind::Text;
}

}  // namespace sluice
