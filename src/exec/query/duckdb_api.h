// The little of DuckDB's C interface that Sluice uses. Its library has no header, and is loaded on first use.
#pragma once

#include <arrow/c/abi.h>

#include <array>
#include <cstdint>
#include <memory>

namespace sluice::duck {

/// Each of DuckDB's objects is a pointer.
using Handle = void*;
/// Every function that destroys one takes its address.
using Destroy = void (*)(Handle*);

enum class Outcome : int { Success = 0 };

enum class TypeId : int {
  Boolean = 1,
  Bigint = 5,
  Float = 10,
  Double = 11,
  Date = 13,
  Time = 14,
  Interval = 15,
  Hugeint = 16,
  Varchar = 17,
  Blob = 18,
  TimestampNs = 22,
  TimestampTz = 31,
  TimeNs = 39,
};

/// `duckdb_result`, of which only the size matters.
struct Returned {
  std::array<void*, 6> fields{};
};

struct Interval {
  int32_t months;
  int32_t days;
  int64_t micros;
};

/// Each member is the function of its name after `duckdb_`.
class Api {
  /// Converts to the function that it names.
  struct Symbol {
    void* address;
    template <typename Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
  };
  static Symbol find(const char* name);

 public:
  Outcome (*create_config)(Handle*) = find("create_config");
  Outcome (*set_config)(Handle, const char* name, const char* value) = find("set_config");
  Destroy destroy_config = find("destroy_config");
  Outcome (*open_ext)(const char* path, Handle* database, Handle config, char** error) = find("open_ext");
  Destroy close = find("close");
  void (*free)(void*) = find("free");
  Outcome (*connect)(Handle database, Handle* connection) = find("connect");
  Destroy disconnect = find("disconnect");
  void (*interrupt)(Handle connection) = find("interrupt");

  Outcome (*query)(Handle connection, const char* sql, Returned*) = find("query");
  void (*destroy_result)(Returned*) = find("destroy_result");
  const char* (*result_error)(Returned*) = find("result_error");
  uint64_t (*column_count)(Returned*) = find("column_count");
  const char* (*column_name)(Returned*, uint64_t column) = find("column_name");
  Handle (*column_logical_type)(Returned*, uint64_t column) = find("column_logical_type");
  Handle (*fetch_chunk)(Returned) = find("fetch_chunk");

  Handle (*result_get_arrow_options)(Returned*) = find("result_get_arrow_options");
  Destroy destroy_arrow_options = find("destroy_arrow_options");
  /// These two give an error, or null.
  Handle (*to_arrow_schema)(Handle options, Handle* types, const char** names, uint64_t count,
                            ArrowSchema*) = find("to_arrow_schema");
  Handle (*data_chunk_to_arrow)(Handle options, Handle chunk, ArrowArray*) = find("data_chunk_to_arrow");
  const char* (*error_data_message)(Handle) = find("error_data_message");
  Destroy destroy_error_data = find("destroy_error_data");

  Handle (*create_logical_type)(TypeId) = find("create_logical_type");
  Handle (*create_decimal_type)(uint8_t width, uint8_t scale) = find("create_decimal_type");
  Destroy destroy_logical_type = find("destroy_logical_type");

  uint64_t (*vector_size)() = find("vector_size");
  Handle (*create_data_chunk)(Handle* types, uint64_t count) = find("create_data_chunk");
  Destroy destroy_data_chunk = find("destroy_data_chunk");
  uint64_t (*data_chunk_get_size)(Handle) = find("data_chunk_get_size");
  void (*data_chunk_set_size)(Handle, uint64_t rows) = find("data_chunk_set_size");
  Handle (*data_chunk_get_vector)(Handle, uint64_t column) = find("data_chunk_get_vector");
  void* (*vector_get_data)(Handle) = find("vector_get_data");
  void (*vector_ensure_validity_writable)(Handle) = find("vector_ensure_validity_writable");
  uint64_t* (*vector_get_validity)(Handle) = find("vector_get_validity");
  void (*validity_set_row_invalid)(uint64_t* validity, uint64_t row) = find("validity_set_row_invalid");
  /// It does not look whether a text is UTF-8.
  void (*unsafe_vector_assign_string_element_len)(Handle, uint64_t row, const char* bytes,
                                                  uint64_t size) = find("unsafe_vector_assign_string_element_len");
  void (*vector_reference_vector)(Handle to, Handle from) = find("vector_reference_vector");

  Handle (*create_table_function)() = find("create_table_function");
  Destroy destroy_table_function = find("destroy_table_function");
  void (*table_function_set_name)(Handle, const char*) = find("table_function_set_name");
  void (*table_function_set_extra_info)(Handle, void* info,
                                        void (*destroy)(void*)) = find("table_function_set_extra_info");
  void (*table_function_set_bind)(Handle, void (*bind)(Handle info)) = find("table_function_set_bind");
  void (*table_function_set_init)(Handle, void (*init)(Handle info)) = find("table_function_set_init");
  void (*table_function_set_function)(Handle,
                                      void (*produce)(Handle info, Handle chunk)) = find("table_function_set_function");
  void (*table_function_supports_projection_pushdown)(Handle,
                                                      bool) = find("table_function_supports_projection_pushdown");
  Outcome (*register_table_function)(Handle connection, Handle function) = find("register_table_function");

  void* (*bind_get_extra_info)(Handle) = find("bind_get_extra_info");
  void (*bind_add_result_column)(Handle, const char* name, Handle type) = find("bind_add_result_column");
  void (*bind_set_cardinality)(Handle, uint64_t rows, bool is_exact) = find("bind_set_cardinality");
  void* (*init_get_extra_info)(Handle) = find("init_get_extra_info");
  uint64_t (*init_get_column_count)(Handle) = find("init_get_column_count");
  uint64_t (*init_get_column_index)(Handle, uint64_t position) = find("init_get_column_index");
  void (*init_set_init_data)(Handle, void* data, void (*destroy)(void*)) = find("init_set_init_data");
  void (*init_set_max_threads)(Handle, uint64_t threads) = find("init_set_max_threads");
  void (*init_set_error)(Handle, const char*) = find("init_set_error");
  void* (*function_get_extra_info)(Handle) = find("function_get_extra_info");
  void* (*function_get_init_data)(Handle) = find("function_get_init_data");
  void (*function_set_error)(Handle, const char*) = find("function_set_error");
};

/// Throws Error if the library is absent or too old.
const Api& api();

struct Destroyer {
  Destroy destroy = nullptr;
  void operator()(Handle handle) const { destroy(&handle); }
};
using Object = std::unique_ptr<void, Destroyer>;

inline Object own(Handle handle, Destroy destroy) { return {handle, {destroy}}; }

}  // namespace sluice::duck
