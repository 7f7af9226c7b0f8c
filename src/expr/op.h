// The operators of an expression. Each switch over them names them all, so the compiler lists what a new one needs.
#pragma once

#include <cstdint>

namespace sluice {

enum class Op : uint8_t {
  Column,
  Element,  ///< Inside an EachElement: the element at hand.
  Literal,
  Now,
  CurrentDate,

  // Predicates.
  Not,
  And,  ///< Of any number of arguments, as is Or.
  Or,
  IsMissing,
  IsEmpty,     ///< The empty string. False for anything else, a missing value too.
  IsBlank,     ///< Text of nothing but Unicode white space.
  IsReadable,  ///< Of a Read.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  IsDistinct,   ///< IS DISTINCT FROM.
  EachElement,  ///< Whether a predicate holds for every element of a list.
  In,           ///< The first argument among the others.
  Like,
  ILike,
  Search,   ///< A regular expression found anywhere in the text.
  Matches,  ///< A regular expression that matches the whole text.

  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Negate,
  Abs,
  Round,
  Concat,
  Lower,
  Upper,
  Trim,
  Length,
  Substring,
  Replace,
  Greatest,
  Least,
  Extract,    ///< The part of a moment that Expr::text names.
  DateTrunc,  ///< The start of the unit that Expr::text names.
  Year,
  Month,
  Day,
  Case,  ///< Conditions and results in turn, then the ELSE.
  Coalesce,
  NullIf,
  Cast,      ///< SQL's CAST, which rounds a number and drops a time of day. Binding turns it into the next three.
  Read,      ///< read_as(): exact or Unreadable.
  DateOf,    ///< The day of a moment in the table's zone.
  Localise,  ///< A typed wall-clock time, read in the table's zone.
};

/// Whether its result is true or false, whatever its arguments are.
bool is_predicate(Op op);
/// Equal and NotEqual.
bool is_equality(Op op);
/// Less, LessEqual, Greater and GreaterEqual.
bool is_ordering(Op op);
/// Either of those two.
bool is_comparison(Op op);
bool is_pattern(Op op);
/// Add, Subtract, Multiply, Divide and Modulo.
bool is_arithmetic(Op op);
/// Case and Coalesce, whose result is one of several arguments, and need not be of the same kind in every row.
bool is_choice(Op op);

}  // namespace sluice
