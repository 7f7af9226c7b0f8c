#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

struct ArrowArrayStream;
struct ArrowSchema;

namespace sluice {

class Connection;
class Source;

/// A caller's function that answers a request by moving an Arrow C stream into `out`. If it throws Error, the table
/// cannot be read. Any other exception cancels the run and reaches its caller.
template <typename Request>
using StreamFunction = std::function<void(const Request& request, ArrowArrayStream* out)>;

/// A data frame whose columns become Arrow only if a check needs them, since that may cost time or be impossible.
struct FrameReader {
  std::vector<std::string> columns;
  /// The names of the levels of the frame's index. They are no columns, but a mask may name one.
  std::vector<std::string> labels;
  /// Is told whether each column, and then each label, is wanted. It gives all columns, of which those that are not
  /// wanted may be all null, and then the labels that are wanted.
  StreamFunction<std::vector<bool>> load;
  /// Gives every column of the rows at these positions.
  StreamFunction<std::vector<uint64_t>> take;
};

/// The data of one table: places to read, rows in memory, or a table of an Engine. Copies share the rows.
struct Data {
  /// The table of the suite that this is. May be empty when only one table can be meant.
  std::string table;
  /// Files, folders, globs, `-` or URLs. Together they are one table.
  std::vector<std::string> locations;
  /// Set instead of `locations` by from_arrow(), from_frame() and Engine::table().
  std::shared_ptr<Source> source;

  /// Takes over an Arrow C stream and keeps its batches without copying them. Throws Error if the stream fails.
  static Data from_arrow(ArrowArrayStream* stream, std::string table = {});
  /// For one run at a time, which reads the columns that its checks need.
  static Data from_frame(FrameReader frame, std::string table = {});
};

/// A session of a SQL engine that only the caller can talk to, such as Spark. Checks run there, and only counts and a
/// few example rows come back. A check may join the tables of one Engine.
class Engine {
 public:
  /// `execute` runs a query.
  explicit Engine(StreamFunction<std::string> execute);

  /// The rows of `from`, which is SQL for a table or a view whose columns are those of `schema`. A field with the
  /// metadata `sluice.cast` is read through a cast to the type that it names. Throws Error unless `dialect` is
  /// `spark`, `duckdb` or `postgres`.
  [[nodiscard]] Data table(const std::string& dialect, std::string from, const ArrowSchema& schema,
                           std::string table = {}) const;

 private:
  std::shared_ptr<Connection> connection_;
};

}  // namespace sluice
