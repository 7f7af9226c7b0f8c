#include "exec/native/order/point_reader.h"

#include "base/assert.h"
#include "value/convert.h"
#include "value/text_order.h"

namespace sluice {
namespace {

constexpr Point kUnreadablePoint{.family = Family::Unreadable};

bool looks_like_iso_date(std::string_view text) { return text.size() >= 10 && text[4] == '-' && text[7] == '-'; }

}  // namespace

PointReader::PointReader(const Expr& value, const SequenceTerms& terms)
    : value_(value),
      terms_(terms),
      locale_(*value.locale),
      wants_integers_(terms.demand == SequenceTerms::Demand::NoGaps),
      takes_numbers_(has_use_for(kAnyNumber)),
      on_wall_clock_(terms.steps_by_calendar()) {}

bool PointReader::has_use_for(Kind kind) const {
  switch (terms_.demand) {
    case SequenceTerms::Demand::NoGaps:
      return terms_.can_step_through(kind);
    case SequenceTerms::Demand::Sorted:
      return true;
    case SequenceTerms::Demand::NoOverlap:
      // Text that spells no number or time is more likely a fault than a bound.
      return kind != Kind::Boolean && !(is_text(kind) && is_read_as_spelled(value_));
  }
  unreachable();
}

const Vector& PointReader::start(Evaluator& evaluator) {
  arena_.clear();
  // The evaluator would read such text one Value at a time.
  stored_ = &evaluator.values(is_read_as_spelled(value_) ? *value_.args[0] : value_);
  holds_digits_ = stored_->layout == Layout::Integers && is_exact(stored_->type.kind) && takes_numbers_ &&
                  (stored_->type.scale == 0 || !wants_integers_);
  return *stored_;
}

bool PointReader::has_ordered_integers() const {
  if (wants_integers_) return holds_digits_;
  return stored_->layout == Layout::Integers && has_use_for(stored_->type.kind);
}

Point PointReader::read_typed(const Value& value) {
  if (!value.present()) return point_of(value, arena_);
  if (!has_use_for(value.kind)) return kUnreadablePoint;
  if (is_moment(value.kind) && !locale_.zone.is_utc()) {
    const Int128 nanos = on_wall_clock_ ? wall_clock_of(value, locale_.zone) : instant_of(value, locale_.zone);
    return point_of(Value::of(Kind::Timestamp, nanos), arena_);
  }
  if (wants_integers_ && is_number(value.kind)) return point_of(read_as(value, Kind::Integer, locale_, arena_), arena_);
  return point_of(value, arena_);
}

Point PointReader::read_text(const Value& text) {
  if (locale_.date_format.empty() && looks_like_iso_date(text.text())) {
    if (const Value moment = parse_moment(text.text(), locale_.zone); moment.present()) return read_typed(moment);
  }
  int64_t digits = 0;
  int scale = 0;
  const bool is_plain = takes_numbers_ && locale_.plain_numbers() && parse_plain_number(text.text(), digits, scale);
  if (is_plain && (scale == 0 || !wants_integers_)) return point_of_digits(digits, scale, arena_);
  return read_typed(rank_spelled_by(text, locale_));
}

Point PointReader::read_value(const Value& value) {
  return is_text(value.kind) && is_read_as_spelled(value_) ? read_text(value) : read_typed(value);
}

std::span<Point> PointReader::read_all(size_t count) {
  Point* points = points_.room(count);
  const Vector& stored = *stored_;
  const bool holds_micros = stored.layout == Layout::Integers && stored.type.kind == Kind::Timestamp &&
                            stored.type.scale == 6 && has_use_for(Kind::Timestamp) &&
                            (!on_wall_clock_ || locale_.zone.is_utc());
  for (size_t row = 0; row < count; ++row) {
    const bool is_there = stored.states == nullptr || stored.states[row] == kPresent;
    points[row] = holds_micros && is_there ? point_of_micros(stored.integers()[row], Family::Moment) : read(row);
  }
  return {points, count};
}

}  // namespace sluice
