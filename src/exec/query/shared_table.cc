#include "exec/query/shared_table.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace sluice {
namespace {

/// Lets in any number of threads that are of one party.
class Room {
 public:
  class Visit {
   public:
    Visit(Room& room, const void* party) : room_(room) {
      std::unique_lock lock(room.mutex_);
      room.opened_.wait(lock, [&] { return room.inside_ == 0 || room.party_ == party; });
      room.party_ = party;
      ++room.inside_;
      // Others of its party may be waiting, and it may wait for them.
      if (room.inside_ == 1) room.opened_.notify_all();
    }
    Visit(const Visit&) = delete;
    ~Visit() {
      const std::scoped_lock lock(room_.mutex_);
      --room_.inside_;
      if (room_.inside_ == 0) room_.opened_.notify_all();
    }

   private:
    Room& room_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  const void* party_ = nullptr;
  int inside_ = 0;
};

class SharedReader : public Reader {
 public:
  SharedReader(Room& room, Scan& scan, const void* party) : room_(room), party_(party) {
    const Room::Visit visit(room_, party_);
    reader_ = scan.reader();
  }
  ~SharedReader() override {
    const Room::Visit visit(room_, party_);
    reader_.reset();
  }

  bool next(Batch& batch) override {
    const Room::Visit visit(room_, party_);
    return reader_->next(batch);
  }

 private:
  Room& room_;
  const void* party_;
  std::unique_ptr<Reader> reader_;
};

class SharedScan : public Scan {
 public:
  SharedScan(Room& room, Source& source, const ScanRequest& request) : room_(room) {
    const Room::Visit visit(room_, this);
    scan_ = source.scan(request);
  }
  ~SharedScan() override {
    const Room::Visit visit(room_, this);
    scan_.reset();
  }

  std::unique_ptr<Reader> reader() override { return std::make_unique<SharedReader>(room_, *scan_, this); }
  void finish() override {
    const Room::Visit visit(room_, this);
    scan_->finish();
  }

 private:
  Room& room_;
  std::unique_ptr<Scan> scan_;
};

class SharedSource : public Source {
 public:
  explicit SharedSource(std::shared_ptr<Source> source) : source_(std::move(source)) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return source_->columns(); }
  [[nodiscard]] uint64_t size_hint() const override { return source_->size_hint(); }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    return std::make_unique<SharedScan>(room_, *source_, request);
  }
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override {
    const Room::Visit visit(room_, &rows);
    return source_->fetch(rows, resources);
  }
  [[nodiscard]] uint64_t memory_per_reader(const ScanRequest& request) const override {
    const Room::Visit visit(room_, &request);
    return source_->memory_per_reader(request);
  }

 private:
  std::shared_ptr<Source> source_;
  mutable Room room_;
};

}  // namespace

Table shared_table(const Table& table) {
  std::vector<Table::Part> parts = table.parts();
  for (Table::Part& part : parts) part.source = std::make_shared<SharedSource>(std::move(part.source));
  return {std::move(parts), {}};
}

}  // namespace sluice
