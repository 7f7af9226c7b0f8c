// The bytes are a series of pieces, each of which is its size and then that many bytes, padded to a multiple of 8:
// a header, the rows' numbers, which of them are malformed, their text, and four pieces for each column. Texts take two
// pieces, one of their sizes and one of their bytes.
#include "table/packed_rows.h"

#include <cstring>

#include "base/assert.h"
#include "base/short_copy.h"

namespace sluice {
namespace {

constexpr size_t kPieceAlignment = 8;
/// Kernels may read a vector's width past a text.
constexpr size_t kSpareBytes = 64;

struct PackedColumnHead {
  Type type;
  Layout layout;
};

size_t padded_size(size_t bytes) { return (bytes + kPieceAlignment - 1) / kPieceAlignment * kPieceAlignment; }

/// Returns where its bytes go.
char* add_piece(std::string& out, uint64_t bytes) {
  const size_t start = out.size();
  out.resize(start + sizeof bytes + padded_size(bytes));
  std::memcpy(&out[start], &bytes, sizeof bytes);
  return out.data() + start + sizeof bytes;
}

template <typename ItemOf>
void pack_items(std::string& out, std::span<const uint32_t> rows, ItemOf item_of) {
  using Item = decltype(item_of(0));
  char* at = add_piece(out, rows.size() * sizeof(Item));
  for (const uint32_t row : rows) {
    const Item item = item_of(row);
    std::memcpy(at, &item, sizeof item);
    at += sizeof item;
  }
}

/// An empty piece if there are no `marks`.
void pack_marks(std::string& out, std::span<const uint32_t> rows, const uint8_t* marks) {
  pack_items(out, marks != nullptr ? rows : rows.first(0), [marks](uint32_t row) { return marks[row]; });
}

template <typename TextOf>
void pack_bytes(std::string& out, std::span<const uint32_t> rows, TextOf text_of) {
  size_t bytes = 0;
  for (const uint32_t row : rows) bytes += text_of(row).size();
  char* at = add_piece(out, bytes);
  for (const uint32_t row : rows) at = copy_short(at, text_of(row));
}

template <typename TextOf>
void pack_texts(std::string& out, std::span<const uint32_t> rows, TextOf text_of) {
  pack_items(out, rows, [&](uint32_t row) { return static_cast<uint32_t>(text_of(row).size()); });
  pack_bytes(out, rows, text_of);
}

void pack_column(std::string& out, const Vector& column, std::span<const uint32_t> rows) {
  const PackedColumnHead head{column.type, column.layout};
  std::memcpy(add_piece(out, sizeof head), &head, sizeof head);
  pack_marks(out, rows, column.states);
  const auto index_of = [&](uint32_t row) { return column.codes != nullptr ? column.codes[row] : row; };
  switch (column.layout) {
    case Layout::Integers:
      pack_items(out, rows, [&](uint32_t row) { return column.integers()[index_of(row)]; });
      add_piece(out, 0);
      return;
    case Layout::Floats:
      pack_items(out, rows, [&](uint32_t row) { return column.floats()[index_of(row)]; });
      add_piece(out, 0);
      return;
    case Layout::Texts:
      pack_texts(out, rows, [&](uint32_t row) { return column.texts()[index_of(row)]; });
      return;
    case Layout::Values:
      pack_items(out, rows, [&](uint32_t row) { return column.at(row); });
      pack_bytes(out, rows, [&](uint32_t row) {
        const Value value = column.at(row);
        return has_bytes(value.kind) ? value.text() : std::string_view();
      });
      return;
  }
  unreachable();
}

class PieceReader {
 public:
  explicit PieceReader(char* bytes) : at_(bytes) {}

  template <typename Item>
  std::span<Item> next() {
    uint64_t bytes = 0;
    std::memcpy(&bytes, at_, sizeof bytes);
    const std::span<Item> items(reinterpret_cast<Item*>(at_ + sizeof bytes), bytes / sizeof(Item));
    at_ += sizeof bytes + padded_size(bytes);
    return items;
  }

  /// Null for an empty piece.
  const uint8_t* next_marks() {
    const std::span<uint8_t> marks = next<uint8_t>();
    return marks.empty() ? nullptr : marks.data();
  }

  void next_texts(std::vector<std::string_view>& texts) {
    const std::span<uint32_t> sizes = next<uint32_t>();
    const char* text = next<char>().data();
    texts.clear();
    for (const uint32_t size : sizes) {
      texts.emplace_back(text, size);
      text += size;
    }
  }

  Vector next_column(std::vector<std::string_view>& texts) {
    const PackedColumnHead head = next<PackedColumnHead>()[0];
    Vector column{.type = head.type, .layout = head.layout, .states = next_marks()};
    if (head.layout == Layout::Texts) {
      next_texts(texts);
      column.data = texts.data();
    } else if (head.layout == Layout::Values) {
      column.data = next_values().data();
    } else {
      column.data = next<char>().data();
      next<char>();
    }
    return column;
  }

  void skip_column() {
    for (int piece = 0; piece < 4; ++piece) next<char>();
  }

 private:
  std::span<Value> next_values() {
    const std::span<Value> values = next<Value>();
    const char* text = next<char>().data();
    for (Value& value : values) {
      if (!has_bytes(value.kind)) continue;
      value.bytes.data = text;
      text += value.bytes.size;
    }
    return values;
  }

  char* at_;
};

size_t item_size_of(Layout layout) {
  if (layout == Layout::Values) return sizeof(Value);
  return layout == Layout::Texts ? sizeof(std::string_view) : sizeof(int64_t);
}

}  // namespace

void pack_rows(std::string& out, const Batch& batch, std::span<const Vector* const> columns,
               std::span<const uint32_t> rows, bool with_raw) {
  const uint64_t header[] = {batch.first_row, columns.size()};
  std::memcpy(add_piece(out, sizeof header), header, sizeof header);
  pack_items(out, rows, [](uint32_t row) { return row; });
  pack_marks(out, rows, batch.malformed);
  // Without a malformed record's text, nothing could show it.
  const bool keeps_raw = batch.raw != nullptr && (with_raw || batch.malformed != nullptr);
  pack_texts(out, keeps_raw ? rows : rows.first(0), [&](uint32_t row) { return batch.raw[row]; });
  for (const Vector* column : columns) pack_column(out, *column, rows);
}

char* RowUnpacker::room(size_t bytes) { return bytes_.room(bytes + kSpareBytes); }

void RowUnpacker::start() {
  PieceReader pieces(bytes_.data());
  const std::span<uint64_t> header = pieces.next<uint64_t>();
  first_row_ = header[0];
  rows_ = pieces.next<uint32_t>();
  taken_ = 0;
  malformed_ = pieces.next_marks();
  pieces.next_texts(raw_);
  columns_.resize(header[1]);
  texts_.resize(header[1]);
  std::vector<bool> is_wanted(header[1]);
  for (const size_t column : wanted_) is_wanted[column] = true;
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (is_wanted[column]) {
      columns_[column] = pieces.next_column(texts_[column]);
    } else {
      pieces.skip_column();
    }
  }
}

bool RowUnpacker::next(Batch& batch) {
  if (taken_ == rows_.size()) return false;
  const size_t start = taken_;
  do {
    ++taken_;
  } while (taken_ < rows_.size() && rows_[taken_] == rows_[taken_ - 1] + 1);
  batch.first_row = first_row_ + rows_[start];
  batch.size = taken_ - start;
  const bool has_malformed = malformed_ != nullptr && count_bytes(malformed_ + start, batch.size, 0) < batch.size;
  batch.malformed = has_malformed ? malformed_ + start : nullptr;
  batch.raw = raw_.empty() ? nullptr : raw_.data() + start;
  batch.columns.clear();
  for (const size_t column : wanted_) {
    Vector& run = batch.columns.emplace_back(columns_[column]);
    run.data = static_cast<const char*>(run.data) + start * item_size_of(run.layout);
    if (run.states != nullptr) run.states += start;
  }
  return true;
}

}  // namespace sluice
