#include "report/page.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"

namespace sluice {
namespace {

constexpr size_t kGutter = 2;
constexpr size_t kWidestCell = 48;
constexpr size_t kWidthOfAPipe = 160;

/// Keeps the last character if that is the mark around a cell at fault.
std::string cut_to(const Page::Span& cell, size_t width) {
  if (display_width(cell.text) <= width) return cell.text;
  const std::string ending = cell.ink == Ink::Fault && cell.text.ends_with("«") ? "…«" : "…";
  return std::string(fitting_prefix(cell.text, width - std::min(width, display_width(ending)))) + ending;
}

/// The width of each column, or 0 for one that is left out.
std::vector<size_t> fit_columns(std::vector<size_t> widths, const std::vector<bool>& essential, size_t room) {
  const auto total = [&] {
    return std::accumulate(widths.begin(), widths.end(), size_t{0},
                           [](size_t sum, size_t width) { return sum + width + (width > 0 ? kGutter : 0); });
  };
  const auto narrow = [&](size_t least, bool essentials_too) {
    for (size_t cap = kWidestCell; cap >= least && total() > room + kGutter; --cap) {
      for (size_t i = 0; i < widths.size(); ++i)
        widths[i] = essentials_too || !essential[i] ? std::min(widths[i], cap) : widths[i];
    }
  };
  const auto drop = [&](bool essentials_too) {
    for (size_t i = widths.size(), used = total(); i-- > 1 && used > room + kGutter;) {
      if (widths[i] > 0 && (essentials_too || !essential[i])) used -= std::exchange(widths[i], 0) + kGutter;
    }
  };
  narrow(14, false);
  drop(false);
  narrow(6, true);
  drop(true);
  return widths;
}

}  // namespace

Ink ink_of(Status status) {
  return status == Status::Passed                              ? Ink::Good
         : status == Status::Failed || status == Status::Error ? Ink::Bad
                                                               : Ink::Warning;
}

void Page::put(std::string_view text, Ink ink) {
  constexpr std::string_view kCodes[] = {"", "2", "1", "1;32", "1;31", "1;33", "1;38;5;208"};
  text_ += terminal_.colour && ink != Ink::Plain && !text.empty()
               ? format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(ink)], text)
               : std::string(text);
}

void Page::line(size_t indent, const std::vector<Span>& spans, size_t hang) {
  const size_t width = terminal_.width > 0 ? std::max<size_t>(terminal_.width, 20) : SIZE_MAX;
  hang = std::max(hang > width / 2 ? indent + 4 : hang, indent);
  text_.append(indent, ' ');
  size_t column = indent;
  for (const Span& span : spans) {
    const std::string whole = printable(span.text);
    for (std::string_view rest = whole; !rest.empty();) {
      std::string_view piece = fitting_prefix(rest, width - column);
      if (piece.size() < rest.size()) {
        const size_t space = rest.rfind(' ', piece.size());
        if (space != std::string_view::npos || column > hang)
          piece = piece.substr(0, space == std::string_view::npos ? 0 : space);
      }
      put(piece, span.ink);
      column += display_width(piece);
      if (piece.size() == rest.size()) break;
      rest.remove_prefix(std::min(rest.find_first_not_of(' ', piece.size()), rest.size()));
      if (!rest.empty()) text_.append("\n").append(column = hang, ' ');
    }
  }
  text_ += '\n';
}

void Page::grid(size_t indent, std::vector<std::vector<Span>> rows, const std::vector<bool>& essential) {
  std::vector<size_t> widths(essential.size(), 1);
  for (std::vector<Span>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      row[i].text = printable(row[i].text);
      widths[i] =
          std::max(widths[i], std::min(display_width(row[i].text), essential[i] ? 2 * kWidestCell : kWidestCell));
    }
  }
  widths = fit_columns(std::move(widths), essential,
                       (terminal_.width > 0 ? std::max<size_t>(terminal_.width, 20) : kWidthOfAPipe) - indent);
  for (const std::vector<Span>& row : rows) {
    size_t padding = indent;
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string text = cut_to(row[i], widths[i]);
      if (!text.empty()) text_.append(std::exchange(padding, 0), ' ');
      put(text, row[i].ink);
      padding += widths[i] - std::min(widths[i], display_width(text)) + kGutter;
    }
    text_ += '\n';
  }
  if (const auto hidden = std::ranges::count(widths, 0))
    line(indent, {{format("and {} that did not fit", counted(hidden, "column")), Ink::Faint}});
}

}  // namespace sluice
