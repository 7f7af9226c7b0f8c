#include "table/excerpts.h"

#include <algorithm>
#include <atomic>

#include "table/packed_rows.h"
#include "table/row_hashes.h"

namespace sluice {
namespace {

class ExcerptSource final : public Source {
 public:
  /// The pieces are in the order of their rows.
  ExcerptSource(std::shared_ptr<Source> whole, std::shared_ptr<const Descriptor> file,
                std::vector<Excerpts::Piece> pieces)
      : whole_(std::move(whole)), file_(std::move(file)), pieces_(std::move(pieces)) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return whole_->columns(); }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    return std::make_unique<PieceScan>(*this, request.columns);
  }
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override {
    return whole_->fetch(rows, resources);
  }
  [[nodiscard]] uint64_t size_hint() const override {
    uint64_t bytes = 0;
    for (const Excerpts::Piece& piece : pieces_) bytes += piece.size;
    return bytes;
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return whole_->notes(); }
  [[nodiscard]] std::string why_malformed(std::string_view record) const override {
    return whole_->why_malformed(record);
  }
  [[nodiscard]] bool holds_session() const override { return whole_->holds_session(); }

 private:
  class PieceScan final : public Scan {
   public:
    PieceScan(const ExcerptSource& source, std::vector<size_t> columns)
        : source_(source), columns_(std::move(columns)) {}
    std::unique_ptr<Reader> reader() override { return std::make_unique<PieceTaker>(*this); }

   private:
    class PieceTaker final : public Reader {
     public:
      explicit PieceTaker(PieceScan& scan) : scan_(scan), rows_(scan.columns_) {}

      bool next(Batch& batch) override {
        if (rows_.next(batch)) return true;
        const size_t number = scan_.next_piece_++;
        if (number >= scan_.source_.pieces_.size()) return false;
        const Excerpts::Piece& piece = scan_.source_.pieces_[number];
        scan_.source_.file_->read_at(piece.offset, rows_.room(piece.size), piece.size);
        rows_.start();
        return rows_.next(batch);
      }

     private:
      PieceScan& scan_;
      RowUnpacker rows_;
    };

    const ExcerptSource& source_;
    std::vector<size_t> columns_;
    std::atomic<size_t> next_piece_ = 0;
  };

  std::shared_ptr<Source> whole_;
  std::shared_ptr<const Descriptor> file_;
  std::vector<Excerpts::Piece> pieces_;
};

RowSet rows_given_by(Source& source) {
  RowSet rows;
  const std::unique_ptr<Scan> scan = source.scan({});
  const std::unique_ptr<Reader> reader = scan->reader();
  for (Batch batch; reader->next(batch);) {
    for (size_t row = 0; row < batch.size; ++row) rows.add(batch.first_row + row);
  }
  return rows;
}

}  // namespace

void Excerpts::add(size_t part, const Batch& batch, std::span<const Hand> hands) {
  if (hands.empty()) return;
  std::vector<const Vector*> columns(whole_.parts()[part].source->columns().size());
  for (size_t column = 0; column < whole_.columns().size(); ++column) {
    if (const std::optional<size_t> stored = whole_.stored_position(part, column))
      columns[*stored] = &batch.columns[column];
  }
  std::string bytes;
  std::vector<Piece> pieces;
  for (const Hand& hand : hands) {
    const size_t start = bytes.size();
    pack_rows(bytes, batch, columns, hand.rows, with_raw_);
    pieces.push_back({part, batch.first_row, start, bytes.size() - start});
  }
  const std::scoped_lock lock(mutex_);
  if (!file_) file_ = std::make_shared<const Descriptor>(Descriptor::temporary());
  file_->write(bytes);
  for (size_t i = 0; i < hands.size(); ++i) pieces_[hands[i].excerpt].emplace_back(pieces[i]).offset += file_size_;
  file_size_ += bytes.size();
}

std::vector<Table::Part> Excerpts::parts_of(int64_t excerpt) const {
  std::map<size_t, std::vector<Piece>> by_part;
  for (const Piece& piece : pieces_.at(excerpt)) by_part[piece.part].push_back(piece);
  std::vector<Table::Part> parts;
  for (auto& [number, pieces] : by_part) {
    std::ranges::sort(pieces, {}, &Piece::first_row);
    Table::Part& part = parts.emplace_back(whole_.parts()[number]);
    const std::shared_ptr<Source> whole = part.source;
    part.source = std::make_shared<ExcerptSource>(whole, file_, std::move(pieces));
    // Only publishing asks which rows they are.
    part.excerpt = std::make_shared<const Excerpt>(whole, with_raw_ ? rows_given_by(*part.source) : RowSet());
  }
  return parts;
}

Table::Part excerpt_of(const Table::Part& whole, const RowSet& rows, const Resources& resources) {
  const Table table({whole}, {});
  Excerpts excerpts(table, true);
  table.scan(request_for_whole_rows(table, resources), "", [&](unsigned, size_t, const Batch& batch) {
    Excerpts::Hand hand;
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (rows.contains(batch.first_row + row)) hand.rows.push_back(row);
    }
    if (!hand.rows.empty()) excerpts.add(0, batch, {&hand, 1});
  });
  return excerpts.parts_of(0).at(0);
}

Table::Part without_rows(const Table::Part& whole) {
  Table::Part part = whole;
  part.source = std::make_shared<ExcerptSource>(whole.source, nullptr, std::vector<Excerpts::Piece>());
  part.excerpt = std::make_shared<const Excerpt>(whole.source, RowSet());
  return part;
}

}  // namespace sluice
