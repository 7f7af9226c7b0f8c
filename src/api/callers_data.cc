// Data that a run reads through its caller's functions.
#include <exception>
#include <new>
#include <span>
#include <utility>

#include "base/resources.h"
#include "exec/sql/sql_source.h"
#include "formats/arrow/lazy_frame.h"
#include "sluice/data.h"
#include "sluice/error.h"

namespace sluice {
namespace {

template <typename Request>
ArrowStream stream_from(const StreamFunction<Request>& function, const Request& request) {
  Owned<ArrowArrayStream> stream;
  try {
    function(request, stream.get());
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (...) {
    throw Cancelled{std::current_exception()};
  }
  return ArrowStream(stream.get());
}

class CallersConnection : public Connection {
 public:
  explicit CallersConnection(StreamFunction<std::string> execute) : execute_(std::move(execute)) {}

  ArrowStream query(const std::string& sql, const Resources& /*resources*/) override {
    return stream_from(execute_, sql);
  }

 private:
  StreamFunction<std::string> execute_;
};

}  // namespace

Data Data::from_frame(FrameReader frame, std::string table) {
  auto load = [load = std::move(frame.load)](const std::vector<bool>& wanted) { return stream_from(load, wanted); };
  auto take = [take = std::move(frame.take)](std::span<const uint64_t> rows) {
    return stream_from(take, std::vector(rows.begin(), rows.end()));
  };
  return {.table = std::move(table),
          .source = std::make_shared<LazyFrame>(std::move(frame.columns), std::move(frame.labels), std::move(load),
                                                std::move(take))};
}

Engine::Engine(StreamFunction<std::string> execute)
    : connection_(std::make_shared<CallersConnection>(std::move(execute))) {}

Data Engine::table(const std::string& dialect, std::string from, const ArrowSchema& schema, std::string table) const {
  Relation relation = relation_of(dialect_named(dialect), std::move(from), schema);
  return {.table = std::move(table), .source = std::make_shared<SqlSource>(connection_, std::move(relation))};
}

}  // namespace sluice
