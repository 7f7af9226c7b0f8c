#include "report/page.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"

namespace sluice {
namespace {

constexpr size_t kGutter = 2;
constexpr size_t kWidestCell = 48;
constexpr size_t kWidthOfAPipe = 160;
constexpr size_t kNarrowestTerminal = 20;

/// Keeps the last character if that is the mark around a cell at fault.
std::string cut_to(const Page::Span& cell, size_t width) {
  if (display_width(cell.text) <= width) return cell.text;
  const std::string ending = cell.ink == Ink::Fault && cell.text.ends_with("«") ? "…«" : "…";
  return std::string(fitting_prefix(cell.text, width - std::min(width, display_width(ending)))) + ending;
}

/// Narrows columns, and leaves some out, until they fit.
class ColumnFitter {
 public:
  ColumnFitter(std::vector<size_t> widths, size_t room) : widths_(std::move(widths)), room_(room) {}

  /// The width of each column, or 0 for one that is left out. The first never is.
  std::vector<size_t> fit(const std::vector<bool>& essential) {
    narrow(14, essential);
    leave_out(essential);
    const std::vector<bool> none(essential.size(), false);
    narrow(6, none);
    leave_out(none);
    return widths_;
  }

 private:
  [[nodiscard]] size_t used() const {
    size_t sum = 0;
    for (const size_t width : widths_) sum += width > 0 ? width + kGutter : 0;
    return sum;
  }

  /// The last column needs no gutter.
  [[nodiscard]] bool has_room_for(size_t columns) const { return columns <= room_ + kGutter; }

  void narrow(size_t least, const std::vector<bool>& spared) {
    for (size_t cap = kWidestCell; cap >= least && !has_room_for(used()); --cap) {
      for (size_t i = 0; i < widths_.size(); ++i) {
        if (!spared[i]) widths_[i] = std::min(widths_[i], cap);
      }
    }
  }

  void leave_out(const std::vector<bool>& spared) {
    size_t needed = used();
    for (size_t count = widths_.size(); count > 1 && !has_room_for(needed); --count) {
      const size_t last = count - 1;
      if (widths_[last] == 0 || spared[last]) continue;
      needed -= widths_[last] + kGutter;
      widths_[last] = 0;
    }
  }

  std::vector<size_t> widths_;
  size_t room_;
};

/// As much of `text` as goes on this line. A word is broken only if it has the line to itself.
std::string_view piece_for_line(std::string_view text, size_t room, bool starts_line) {
  const std::string_view fitting = fitting_prefix(text, room);
  if (fitting.size() == text.size()) return text;
  const size_t space = text.rfind(' ', fitting.size());
  if (space != std::string_view::npos) return text.substr(0, space);
  return starts_line ? fitting : std::string_view();
}

/// The parameters of the terminal's Select Graphic Rendition.
std::string_view rendition_of(Ink ink) {
  switch (ink) {
    case Ink::Plain:
      return "";
    case Ink::Faint:
      return "2";
    case Ink::Strong:
      return "1";
    case Ink::Good:
      return "1;32";
    case Ink::Bad:
      return "1;31";
    case Ink::Warning:
      return "1;33";
    case Ink::Fault:
      return "1;38;5;208";
  }
  unreachable();
}

}  // namespace

Ink ink_of(Status status) {
  switch (status) {
    case Status::Passed:
      return Ink::Good;
    case Status::Failed:
    case Status::Error:
      return Ink::Bad;
    case Status::Warned:
    case Status::Quarantined:
    case Status::NoRows:
    case Status::Waived:
      return Ink::Warning;
    case Status::Learning:
      return Ink::Faint;
  }
  unreachable();
}

size_t Page::width_or(size_t of_a_pipe) const {
  return terminal_.width > 0 ? std::max(terminal_.width, kNarrowestTerminal) : of_a_pipe;
}

void Page::put(std::string_view text, Ink ink) {
  if (terminal_.colour && ink != Ink::Plain && !text.empty()) {
    text_ += format("\x1b[{}m{}\x1b[0m", rendition_of(ink), text);
  } else {
    text_ += text;
  }
}

void Page::line(size_t indent, const std::vector<Span>& spans, size_t hang) {
  const size_t width = width_or(SIZE_MAX);
  const bool hangs_too_far = hang > width / 2;
  const size_t margin = hangs_too_far ? indent + 4 : std::max(hang, indent);
  text_.append(indent, ' ');
  size_t column = indent;
  for (const Span& span : spans) {
    const std::string whole = printable(span.text);
    std::string_view rest = whole;
    while (!rest.empty()) {
      const std::string_view piece = piece_for_line(rest, width - column, column <= margin);
      put(piece, span.ink);
      column += display_width(piece);
      const size_t next_word = rest.find_first_not_of(' ', piece.size());
      if (next_word == std::string_view::npos) break;
      rest.remove_prefix(next_word);
      text_ += '\n';
      text_.append(margin, ' ');
      column = margin;
    }
  }
  text_ += '\n';
}

void Page::put_row(size_t indent, const std::vector<Span>& row, const std::vector<size_t>& widths) {
  // Padding waits for the next text, so that no line ends in spaces.
  size_t padding = indent;
  for (size_t i = 0; i < row.size(); ++i) {
    if (widths[i] == 0) continue;
    const std::string text = cut_to(row[i], widths[i]);
    if (!text.empty()) {
      text_.append(padding, ' ');
      padding = 0;
      put(text, row[i].ink);
    }
    padding += widths[i] - std::min(widths[i], display_width(text)) + kGutter;
  }
  text_ += '\n';
}

void Page::grid(size_t indent, std::vector<std::vector<Span>> rows, const std::vector<bool>& essential) {
  std::vector<size_t> wanted(essential.size(), 1);
  for (std::vector<Span>& row : rows) {
    SLUICE_ASSERT(row.size() <= essential.size());
    for (size_t i = 0; i < row.size(); ++i) {
      row[i].text = printable(row[i].text);
      const size_t widest = essential[i] ? 2 * kWidestCell : kWidestCell;
      wanted[i] = std::max(wanted[i], std::min(display_width(row[i].text), widest));
    }
  }
  const std::vector<size_t> widths = ColumnFitter(std::move(wanted), width_or(kWidthOfAPipe) - indent).fit(essential);
  for (const std::vector<Span>& row : rows) put_row(indent, row, widths);
  const uint64_t hidden = std::ranges::count(widths, 0);
  if (hidden > 0) line(indent, {{format("and {} that did not fit", counted(hidden, "column")), Ink::Faint}});
}

}  // namespace sluice
