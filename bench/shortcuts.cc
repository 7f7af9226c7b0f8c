// bench_shortcuts CSV PARQUET: times each piece that is written by hand beside the library or the plain code that it
// stands in for, on one thread, and stops unless both give the same answer. The files hold the reference table.
// Each line is a name, our seconds, the other's name and its seconds, with tabs between them.
#include <arrow/util/compression.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "exec/native/keys/key_store.h"
#include "expr/pattern.h"
#include "formats/csv/scanner.h"
#include "formats/parquet/pages.h"
#include "formats/parquet/parquet_file.h"
#include "formats/parquet/snappy.h"
#include "formats/text/window.h"

namespace sluice {
namespace {

constexpr size_t kBatchRows = 4096;

void require(bool holds, const std::string& problem) {
  if (!holds) throw std::runtime_error(problem);
}

/// A hash of what a piece gives, in order.
class Answer {
 public:
  void add(std::string_view bytes) { hash_ = hash_ * 31 + std::hash<std::string_view>()(bytes) + 1; }
  template <typename T>
  void add(const T* items, size_t count) {
    add({reinterpret_cast<const char*>(items), count * sizeof(T)});
  }
  bool operator==(const Answer&) const = default;

 private:
  size_t hash_ = 0;
};

/// It is given no answer to add to while it is timed.
using Work = std::function<void(Answer*)>;

double best_seconds(const Work& work) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int run = 0; run < 5; ++run) {
    const auto start = Clock::now();
    work(nullptr);
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  return best.count();
}

void compare(const std::string& name, const Work& ours, const std::string& peer, const Work& theirs) {
  Answer our_answer;
  Answer their_answer;
  ours(&our_answer);
  theirs(&their_answer);
  require(our_answer != Answer(), name + ": the files give it nothing to do");
  require(our_answer == their_answer, name + ": " + peer + " gives another answer");
  std::cout << name << '\t' << best_seconds(ours) << '\t' << peer << '\t' << best_seconds(theirs) << '\n';
}

/// Reads the columns of a Parquet file with either reader.
class Columns {
 public:
  enum class Decoder { Own, Arrow };

  explicit Columns(const ParquetFile& file) : file_(file) {}

  /// Calls `visit(vector, rows)` with each batch of a column.
  template <typename Visit>
  void read(size_t column, Decoder decoder, Visit visit) {
    for (size_t group = 0; group < file_.footer().groups.size(); ++group) {
      const std::unique_ptr<ColumnCursor> cursor = open(group, column, decoder);
      for (uint64_t row = 0; row < file_.footer().rows_in(group);) {
        const size_t rows = std::min(cursor->seek(static_cast<int64_t>(row)), kBatchRows);
        visit(cursor->read(rows), rows);
        row += rows;
      }
    }
  }

  std::vector<std::string_view> texts_of(const std::string& name, Arena& arena) {
    const auto found = std::ranges::find(file_.columns(), name, &Column::name);
    require(found != file_.columns().end(), "the Parquet file has no column " + name);
    std::vector<std::string_view> texts;
    read(found - file_.columns().begin(), Decoder::Own, [&](const Vector& batch, size_t rows) {
      for (size_t row = 0; row < rows; ++row) texts.push_back(arena.keep(to_text(batch.at(row))));
    });
    return texts;
  }

 private:
  std::unique_ptr<ColumnCursor> open(size_t group, size_t column, Decoder decoder) {
    if (decoder == Decoder::Arrow) return session_->cursor(group, column, true);
    const size_t leaf = file_.own_leaf(column).value();
    return page_cursor(*bytes_, file_.footer(), group, leaf, file_.columns()[column].type, true, memory_);
  }

  const ParquetFile& file_;
  SpillPool pool_{UINT64_MAX};
  PageMemory memory_{pool_, size_t{1} << 30};
  std::unique_ptr<Bytes> bytes_ = file_.file().open();
  std::unique_ptr<GeneralReader::Session> session_ = file_.general_reader().open(pool_);
};

void compare_parquet_readers(const ParquetFile& file) {
  Columns columns(file);
  const auto read_all = [&](Columns::Decoder decoder, Answer* answer) {
    const auto add = [&](const Vector& batch, size_t rows) {
      if (answer == nullptr) return;
      for (size_t row = 0; row < rows; ++row) answer->add(to_json(to_cell(batch.at(row))));
    };
    for (size_t column = 0; column < file.columns().size(); ++column) columns.read(column, decoder, add);
  };
  const Work ours = [&](Answer* answer) { read_all(Columns::Decoder::Own, answer); };
  const Work theirs = [&](Answer* answer) { read_all(Columns::Decoder::Arrow, answer); };
  compare("Parquet reader, every column", ours, "Arrow", theirs);
}

std::vector<std::string> snappy_pages_of(const ParquetFile& file) {
  const auto bytes = file.file().open();
  std::vector<std::string> pages;
  const auto keep = [&](const PageHeader& page) {
    require(page.type != PageType::DataPageV2, "only a page of version 1 is one Snappy block");
    std::string& stored = pages.emplace_back(page.compressed_page_size, 0);
    bytes->read_at(page.offset, stored.data(), stored.size());
    return true;
  };
  for (const std::vector<ColumnChunk>& chunks : file.footer().groups) {
    for (const ColumnChunk& chunk : chunks) {
      if (chunk.codec == CompressionCodec::Snappy) each_header(*bytes, file.footer(), chunk, keep);
    }
  }
  return pages;
}

void compare_snappy(const ParquetFile& file) {
  const std::vector<std::string> pages = snappy_pages_of(file);
  Buffer<char> room;
  const auto with = [&](auto decompress) -> Work {
    return [&, decompress](Answer* answer) {
      for (const std::string& page : pages) {
        const size_t size = snappy_size(page).value();
        char* out = room.room(size + kSnappySlack);
        require(decompress(page, size, out), "a page is damaged");
        if (answer != nullptr) answer->add(out, size);
      }
    };
  };
  const auto codec = arrow::util::Codec::Create(arrow::Compression::SNAPPY).ValueOrDie();
  const auto library = [&](std::string_view page, size_t size, char* out) {
    const auto* in = reinterpret_cast<const uint8_t*>(page.data());
    return codec->Decompress(std::ssize(page), in, static_cast<int64_t>(size), reinterpret_cast<uint8_t*>(out)).ok();
  };
  compare("Snappy, every page", with(snappy_decompress), "libsnappy", with(library));
}

void compare_patterns(const std::vector<std::string_view>& emails) {
  const Pattern pattern(Op::Matches, R"([a-z0-9._]+@[a-z.]+\.com)");
  std::vector<uint8_t> matched(emails.size());
  const Work ours = [&](Answer* answer) {
    // A copy builds its own table, as each thread of a scan does.
    Pattern own(pattern);
    for (size_t row = 0; row < emails.size(); row += kBatchRows)
      own.match_all(&emails[row], std::min(kBatchRows, emails.size() - row), &matched[row]);
    if (answer != nullptr) answer->add(matched.data(), matched.size());
  };
  const Work theirs = [&](Answer* answer) {
    for (size_t row = 0; row < emails.size(); ++row) matched[row] = pattern.matches(emails[row]) ? 1 : 0;
    if (answer != nullptr) answer->add(matched.data(), matched.size());
  };
  compare("Pattern DFA, email addresses", ours, "RE2", theirs);
}

void compare_csv_scanners(const File& file) {
  const auto bytes = file.open();
  Window window(*bytes);
  window.load(0, file.size + 1);
  CsvIndex index;
  const auto with = [&](auto scan) -> Work {
    return [&, scan](Answer* answer) {
      const size_t block_bytes = Resources().block_bytes;
      for (std::string_view rest = window.from(0); !rest.empty(); rest.remove_prefix(index.bytes)) {
        const std::string_view text = rest.substr(0, 2 * block_bytes);
        const bool at_end = text.size() == rest.size();
        require(scan(text, block_bytes, at_end, CsvDialect(), index) == CsvScan::kDone, "the CSV file is not regular");
        if (answer != nullptr) answer->add(index.ends.data(), index.fields + 1);
      }
    };
  };
  compare("CSV scanner, every field", with(index_csv), "A byte at a time", with(index_csv_exactly));
}

/// Each finds the rows whose key an earlier row has.
void compare_keys(const std::vector<std::string_view>& keys) {
  const Work ours = [&](Answer* answer) {
    const Resources resources{.memory_limit = uint64_t{16} << 30};
    const JobSetting setting{resources, resources.threads, KeptRows::kAll, resources.memory_limit};
    KeyStore store(setting, KeyStore::Repeats::Fail);
    const std::vector<uint8_t> all(kBatchRows, kTrue);
    for (size_t row = 0; row < keys.size(); row += kBatchRows)
      store.add(0, &keys[row], all.data(), std::min(kBatchRows, keys.size() - row), row);
    Metric found{.failed_rows = KeptRows()};
    store.find_repeats(found);
    const std::vector<RowId> repeats = found.failed_rows.first();
    if (answer != nullptr) answer->add(repeats.data(), repeats.size());
  };
  const Work theirs = [&](Answer* answer) {
    // A scan's texts last only for their batch, so the set must own its keys.
    std::unordered_set<std::string> seen(keys.size());
    std::vector<RowId> repeats;
    for (size_t row = 0; row < keys.size(); ++row) {
      const bool is_new = seen.emplace(keys[row]).second;
      if (!is_new) repeats.push_back(row);
    }
    if (answer != nullptr) answer->add(repeats.data(), repeats.size());
  };
  compare("Key store, repeated text keys", ours, "`std::unordered_set`", theirs);
}

void compare_all(const std::string& csv, const std::string& parquet) {
  const ParquetFile file(local_file(parquet, parquet));
  compare_parquet_readers(file);
  compare_snappy(file);
  compare_csv_scanners(*local_file(csv, csv));
  Columns columns(file);
  Arena arena;
  compare_patterns(columns.texts_of("email", arena));
  compare_keys(columns.texts_of("order_id", arena));
}

}  // namespace
}  // namespace sluice

int main(int argc, char** argv) try {
  sluice::require(argc == 3, "usage: bench_shortcuts CSV PARQUET");
  sluice::compare_all(argv[1], argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
