#include "exec/query/vector_writer.h"

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

using duck::api;
using duck::TypeId;

constexpr int64_t kNanosPerMicro = 1000;
/// DuckDB keeps a decimal of fewer digits in fewer than 64 bits.
constexpr int kLeastDigits = 10;

bool is_wide(const FedType& fed) { return fed.digits > FedType::kNarrowDigits; }

[[noreturn]] void fail_misfit() {
  fail("a value does not fit its column's type, or the data changed while it was read");
}

int64_t narrowed(Int128 number) {
  if (number != static_cast<int64_t>(number)) fail_misfit();
  return static_cast<int64_t>(number);
}

/// Times within centuries of 1970 take no wide division.
int64_t in_units(Int128 nanos, int64_t unit) {
  const auto near = static_cast<int64_t>(nanos);
  return near == nanos && near >= 0 ? near / unit : narrowed(floor_divide(nanos, unit));
}

Int128 digits_at(const Value& number, int scale) {
  if (number.scale == scale) return number.exact;
  if (number.exact == 0) return 0;
  const int shift = scale - number.scale;
  Int128 digits = 0;
  if (shift < 0 || shift > kMaxDigits || __builtin_mul_overflow(Int128{number.exact}, power_of_ten(shift), &digits))
    fail_misfit();
  return digits;
}

duck::Interval interval_of(const Value& duration) {
  if (duration.in_months) return {static_cast<int32_t>(duration.exact), 0, 0};
  return {0, 0, in_units(duration.exact, kNanosPerMicro)};
}

/// The writing of one vector.
class Filling {
 public:
  Filling(const Vector& values, std::span<const uint32_t> rows, duck::Handle vector, const Locale& locale)
      : values_(values), rows_(rows), vector_(vector), locale_(locale) {}

  /// `item_of` is given each value that is present, read as `kind`.
  template <typename Item, typename ItemOf>
  void items(Kind kind, ItemOf item_of) {
    auto* out = static_cast<Item*>(api().vector_get_data(vector_));
    const bool has_plain_numbers = kind == kAnyNumber && locale_.plain_numbers();
    const bool has_iso_moments = is_moment(kind) && locale_.date_format.empty();
    for (size_t i = 0; i < rows_.size(); ++i) {
      const Value value = values_.at(rows_[i]);
      int64_t digits = 0;
      int scale = 0;
      if (value.missing()) {
        out[i] = {};
        set_null(i);
      } else if (has_plain_numbers && is_text(value.kind) && parse_plain_number(value.text(), digits, scale)) {
        out[i] = item_of(Value::decimal(digits, scale));
      } else if (has_iso_moments && is_text(value.kind)) {
        const Value moment = parse_moment(value.text(), locale_.zone);
        out[i] = moment.kind == kind ? item_of(moment) : item_of(read(value, kind));
      } else {
        out[i] = value.kind == kind ? item_of(value) : item_of(read(value, kind));
      }
    }
  }

  void bytes(Kind kind) {
    const auto assign = [this, put = api().unsafe_vector_assign_string_element_len](size_t i, std::string_view text) {
      put(vector_, i, text.data(), text.size());
    };
    for (size_t i = 0; i < rows_.size(); ++i) {
      const Value value = values_.at(rows_[i]);
      if (!value.present()) {
        set_null(i);
      } else if (!has_bytes(value.kind)) {
        assign(i, to_text(value));
      } else if (kind == Kind::Binary || value.kind == Kind::Cell || is_utf8(value.text())) {
        assign(i, value.text());
      } else {
        assign(i, escape_bad_bytes(value.text()));
      }
    }
  }

 private:
  Value read(const Value& value, Kind kind) {
    if (kind == kAnyNumber && is_exact(value.kind)) return value;
    const Value typed = read_as(value, kind, locale_, arena_);
    if (!typed.present() || (kind == kAnyNumber && !is_exact(typed.kind))) fail_misfit();
    return typed;
  }

  void set_null(size_t i) {
    if (validity_ == nullptr) {
      api().vector_ensure_validity_writable(vector_);
      validity_ = api().vector_get_validity(vector_);
    }
    api().validity_set_row_invalid(validity_, i);
  }

  const Vector& values_;
  std::span<const uint32_t> rows_;
  duck::Handle vector_;
  const Locale& locale_;
  uint64_t* validity_ = nullptr;
  Arena arena_;
};

duck::Handle new_type(const FedType& fed) {
  const auto plain = api().create_logical_type;
  switch (fed.type.kind) {
    case Kind::Boolean:
      return plain(TypeId::Boolean);
    case Kind::Integer:
      return plain(is_wide(fed) ? TypeId::Hugeint : TypeId::Bigint);
    case Kind::Decimal:
      return api().create_decimal_type(std::max(fed.digits, kLeastDigits), fed.type.scale);
    case Kind::Float:
      return plain(fed.type.single ? TypeId::Float : TypeId::Double);
    case Kind::Date:
      return plain(TypeId::Date);
    case Kind::Timestamp:
      return plain(fed.type.scale > 6 ? TypeId::TimestampNs : TypeId::TimestampTz);
    case Kind::Time:
      return plain(fed.type.scale > 6 ? TypeId::TimeNs : TypeId::Time);
    case Kind::Duration:
      return plain(TypeId::Interval);
    case Kind::Binary:
      return plain(TypeId::Blob);
    case Kind::Text:
    case Kind::Missing:
      return plain(TypeId::Varchar);
    case Kind::Unreadable:
    case Kind::Cell:
    case Kind::Nested:
    case Kind::Any:
      break;
  }
  unreachable();
}

void write_exact(Filling& filling, const FedType& fed) {
  const int scale = fed.type.scale;
  // DuckDB's halves of a wide number lie as the compiler's do, but are aligned only as one of them is.
  struct Wide {
    Value::Packed digits;
  };
  if (is_wide(fed)) {
    filling.items<Wide>(kAnyNumber, [scale](const Value& number) { return Wide{digits_at(number, scale)}; });
  } else {
    filling.items<int64_t>(kAnyNumber, [scale](const Value& number) { return narrowed(digits_at(number, scale)); });
  }
}

}  // namespace

duck::Object logical_type_of(const FedType& fed) { return duck::own(new_type(fed), api().destroy_logical_type); }

void VectorWriter::write(const Vector& values, std::span<const uint32_t> rows, duck::Handle vector) const {
  Filling filling(values, rows, vector, locale);
  const Kind kind = fed.type.kind;
  if (is_exact(kind)) {
    write_exact(filling, fed);
  } else if (kind == Kind::Boolean) {
    filling.items<bool>(kind, [](const Value& truth) { return truth.exact != 0; });
  } else if (kind == Kind::Float && fed.type.single) {
    filling.items<float>(kind, [](const Value& number) { return static_cast<float>(number.real); });
  } else if (kind == Kind::Float) {
    filling.items<double>(kind, [](const Value& number) { return number.real; });
  } else if (kind == Kind::Date) {
    filling.items<int32_t>(kind,
                           [](const Value& day) { return static_cast<int32_t>(in_units(day.exact, kNanosPerDay)); });
  } else if (kind == Kind::Timestamp || kind == Kind::Time) {
    filling.items<int64_t>(kind, [is_fine = fed.type.scale > 6](const Value& time) {
      return is_fine ? narrowed(time.exact) : in_units(time.exact, kNanosPerMicro);
    });
  } else if (kind == Kind::Duration) {
    filling.items<duck::Interval>(kind, interval_of);
  } else {
    filling.bytes(kind);
  }
}

}  // namespace sluice
