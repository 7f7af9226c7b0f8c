// The evaluator and its kernels against apply(), which defines what each operator means.
#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "expr/apply.h"
#include "expr/bind.h"
#include "expr/elements.h"
#include "expr/evaluator.h"
#include "expr/special_reads.h"

namespace sluice {
namespace {

using Random = std::mt19937;

template <typename Items>
const auto& pick(const Items& items, Random& random) {
  return items[random() % items.size()];
}

/// The items that a column draws from. One `edge` item is enough to make many kernels decline, so most batches hold
/// only `usual` ones.
template <typename T>
struct Pool {
  std::vector<T> usual;
  std::vector<T> edge;
};

struct TestColumn {
  Column column;
  Layout layout = Layout::Values;
  Pool<int64_t> integers;
  Pool<double> floats;
  Pool<std::string_view> texts;
  Pool<Value> values;
};

TestColumn integer_column(const std::string& name, Type type, const Pool<int64_t>& pool) {
  return {.column = {name, type}, .layout = Layout::Integers, .integers = pool};
}

TestColumn float_column(const std::string& name, bool single, const Pool<double>& pool) {
  return {.column = {name, {.kind = Kind::Float, .single = single}}, .layout = Layout::Floats, .floats = pool};
}

TestColumn text_column(const std::string& name, Kind kind, const Pool<std::string_view>& pool) {
  return {.column = {.name = name, .type = {kind}, .null_words = kind == Kind::Cell},
          .layout = Layout::Texts,
          .texts = pool};
}

TestColumn value_column(const std::string& name, Type type, const Pool<Value>& pool) {
  return {.column = {name, type}, .layout = Layout::Values, .values = pool};
}

Value text(std::string_view bytes) { return Value::of(Kind::Text, bytes); }

std::vector<TestColumn> one_of_each_type() {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr int64_t kPastDoubles = (int64_t{1} << 53) + 1;
  const Pool<int64_t> whole = {{0, 1, -1, 2, 3, 100, 150, -250},
                               {INT64_MAX, INT64_MIN, kPastDoubles, -kPastDoubles, 4'000'000'000}};
  const Pool<int64_t> seconds = {{0, 1, -1, 86'400, 1'704'067'200, 1'711'846'800}, {253'402'300'799, -62'135'596'800}};
  const Pool<std::string_view> words = {
      {"", "a", "abc", "ABC", "Abz@[`{", " a ", " ", "\t", "b", "10", "9"},
      {"é", "ÉCOLE", "straße", "\u00a0", "\u3000x", "日本語", "a\nb", "NA", "a much longer text than any of the rest"}};
  const Value wide = Value::integer(Int128{UINT64_MAX});
  return {
      integer_column("int", {Kind::Integer}, whole),
      integer_column("cents", {Kind::Decimal, 2}, whole),
      integer_column("fine", {Kind::Decimal, 18}, whole),
      integer_column("hundreds", {Kind::Decimal, -2}, whole),
      integer_column("flag", {Kind::Boolean}, {{0, 1}, {1}}),
      integer_column("date", {Kind::Date}, {{0, 1, -1, 19'723, 19'813}, {2'932'896, -719'162}}),
      integer_column("instant", {Kind::Timestamp, 0}, seconds),
      integer_column("nanos", {Kind::Timestamp, 9}, {{0, 1, 1'704'067'200'000'000'000}, {INT64_MAX, INT64_MIN}}),
      integer_column("wall", {.kind = Kind::Timestamp, .local = true}, seconds),
      integer_column("clock", {Kind::Time, 3}, {{0, 1, 34'200'000}, {86'399'999}}),
      integer_column("span", {Kind::Duration, 6}, {{0, -1, 86'400'000'000}, {INT64_MAX}}),
      float_column("double", false,
                   {{0.0, -0.0, 1, -1, 0.1, 1.5, 2.5, 100, NAN},
                    {kInfinity, -kInfinity, 1e308, 5e-324, 0x1p53, 0x1p63, -0x1p63, 1e38}}),
      float_column("single", true, {{0, 1, 0.1F, 1.5, NAN}, {0x1p24, 3e38F, kInfinity}}),
      text_column("text", Kind::Text, words),
      text_column("cell", Kind::Cell, words),
      text_column("bytes", Kind::Binary, {{"", "a", "abc"}, {"\xff", "é"}}),
      text_column("counts", Kind::Cell,
                  {{"0", "1", "-1", "007", "100", "-0", "NULL", "NA", "999999999999999999"},
                   {"+1", " 2 ", "1e2", "9223372036854775808", "1.0", "x", "-", "#DIV/0!", "١"}}),
      text_column("prices", Kind::Cell,
                  {{"1", "1.5", "1.50", "0.1", "-2.500", ".5", "3.", "1,5", "N/A", "100"},
                   {"999999999999999999", "0.0000000000000001", "1e-3", "1.2.3", ".", "1,000.5", "1e400"}}),
      text_column("rates", Kind::Cell, {{"1", "1.5", "0.10", "-2.500", "123456789012", "None"}, {"0.1e1"}}),
      text_column("times", Kind::Cell,
                  {{"2024-01-01", "2024-01-01T00:00:00Z", "2024-03-31 02:30:00", "2024-01-01T01:00:00.5+01:00", "NaT"},
                   {"9999-12-31", "0001-01-01 00:00", "2024-02-30", "01/02/2024", "09:30"}}),
      text_column("lists", Kind::Cell,
                  {{"[]", "[1]", "[1, 2]", R"(["a", null])", "[null]", R"([{"a": 1}, {}])", "NULL"},
                   {"[1", "{}", R"([[], "a"])", R"([{"a": 1, "a": 1}])", "[1.0, 1e400]"}}),
      value_column("wide", {.kind = Kind::Integer, .huge = true},
                   {{Value::integer(0), Value::integer(1), {}}, {wide, Value::integer(power_of_ten(37))}}),
      value_column("json_number", {Kind::Any},
                   {{Value::integer(0), Value::integer(1), Value::integer(-3), {}},
                    {Value::decimal(15, 1), Value::decimal(100, 2), Value::floating(0.1), wide,
                     Value::unreadable(Fault::Overflow)}}),
      value_column("json_text", {Kind::Any},
                   {{text(""), text("abc"), text("1"), text("10"), text("9"), text("2024-01-01"), {}},
                    {text("é"), Value::integer(1), Value::boolean(true), Value::of(Kind::Nested, "[]")}}),
  };
}

/// Each type twice, as `int` and `int2`, so that a type also meets itself.
std::vector<TestColumn> test_columns() {
  std::vector<TestColumn> all = one_of_each_type();
  for (TestColumn twin : one_of_each_type()) {
    twin.column.name += "2";
    all.push_back(std::move(twin));
  }
  return all;
}

enum class Shape { Flat, FlatWithStates, Dictionary, DictionaryWithStates, Constant, AsValues };

/// One column of one batch, with the memory behind it.
class StoredColumn {
 public:
  StoredColumn(const TestColumn& from, Shape shape, bool with_edges, size_t rows, Random& random) {
    const bool has_codes =
        shape == Shape::Dictionary || shape == Shape::DictionaryWithStates || shape == Shape::Constant;
    size_t items = rows;
    if (has_codes) items = shape == Shape::Constant ? 1 : 7;
    vector_ = {from.column.type, from.layout, draw_items(from, items, with_edges, random)};
    if (has_codes) add_codes(items, rows, random);
    if (shape == Shape::FlatWithStates || shape == Shape::DictionaryWithStates) add_states(rows, with_edges, random);
    if (shape == Shape::AsValues) turn_into_values(rows);
  }

  [[nodiscard]] const Vector& vector() const { return vector_; }

 private:
  template <typename T>
  static const void* draw(const Pool<T>& pool, size_t count, bool with_edges, Random& random, std::vector<T>& items) {
    for (size_t i = 0; i < count; ++i) {
      const bool is_edge = with_edges && random() % 3 == 0;
      items.push_back(pick(is_edge ? pool.edge : pool.usual, random));
    }
    return items.data();
  }

  const void* draw_items(const TestColumn& from, size_t count, bool with_edges, Random& random) {
    switch (from.layout) {
      case Layout::Integers:
        return draw(from.integers, count, with_edges, random, integers_);
      case Layout::Floats:
        return draw(from.floats, count, with_edges, random, floats_);
      case Layout::Texts:
        return draw(from.texts, count, with_edges, random, texts_);
      case Layout::Values:
        break;
    }
    return draw(from.values, count, with_edges, random, values_);
  }

  void add_codes(size_t entries, size_t rows, Random& random) {
    for (size_t row = 0; row < rows; ++row) codes_.push_back(random() % entries);
    vector_.codes = codes_.data();
    vector_.entries = entries;
    vector_.dictionary_id = new_dictionary_id();
  }

  void add_states(size_t rows, bool with_unreadable, Random& random) {
    const std::vector<uint8_t> states = {kPresent, kPresent, kPresent, kMissing,
                                         with_unreadable ? kUnreadable : kMissing};
    for (size_t row = 0; row < rows; ++row) states_.push_back(pick(states, random));
    vector_.states = states_.data();
  }

  void turn_into_values(size_t rows) {
    std::vector<Value> values;
    for (size_t row = 0; row < rows; ++row) values.push_back(vector_.at(row));
    values_ = std::move(values);
    vector_ = {vector_.type, Layout::Values, values_.data()};
  }

  Vector vector_;
  std::vector<int64_t> integers_;
  std::vector<double> floats_;
  std::vector<std::string_view> texts_;
  std::vector<Value> values_;
  std::vector<uint32_t> codes_;
  std::vector<uint8_t> states_;
};

struct TestBatch {
  size_t rows = 0;
  std::deque<StoredColumn> stored;
  std::vector<Vector> vectors;

  void add(const TestColumn& column, Shape shape, bool with_edges, Random& random) {
    vectors.push_back(stored.emplace_back(column, shape, with_edges, rows, random).vector());
  }
};

Value by_apply(const Expr& expr, const TestBatch& batch, size_t row, Arena& arena) {
  if (expr.op == Op::Column) return apply_cell_rules(expr, batch.vectors[expr.column].at(row));
  std::vector<Value> args;
  for (const ExprPtr& arg : operands(expr)) args.push_back(by_apply(*arg, batch, row, arena));
  return apply(expr, args, arena);
}

/// A vector has one scale for all its exact numbers, and keeps no reason for an unreadable row.
bool same(const Value& a, const Value& b) {
  if (is_exact(a.kind) && is_exact(b.kind)) return compare_numbers(a, b) == 0;
  if (is_text(a.kind) && is_text(b.kind)) return a.text() == b.text();
  if (a.kind != b.kind) return false;
  if (!a.present()) return true;
  if (a.kind == Kind::Float) return a.real == b.real && a.single == b.single;
  return has_bytes(a.kind) ? a.text() == b.text() : a.exact == b.exact && a.in_months == b.in_months;
}

Value value_of_truth(uint8_t truth) {
  if (truth == kUnknown) return {};
  if (truth == kUndecidable) return Value::unreadable(Fault::Mismatch);
  return truth == kTrue || truth == kFalse ? Value::boolean(truth == kTrue) : text("no truth");
}

std::string shown(const Value& value) { return format("{} `{}`", to_string(value.kind), to_text(value)); }

std::string shown_inputs(const ExprPtr& expr, const TestBatch& batch, size_t row) {
  std::string inputs;
  walk(expr, [&](const Expr& node) {
    if (node.op == Op::Column) inputs += format(" {} = {}", node.text, shown(batch.vectors[node.column].at(row)));
  });
  return inputs;
}

/// Binds expressions over the test columns, and compares their results on some batches.
class Comparison {
 public:
  explicit Comparison(const ReadOptions& options = {})
      : columns_(columns_of(types_)), binder_(columns_, options, Value::of(Kind::Timestamp, 20'000 * kNanosPerDay)) {}

  /// Every column in one shape.
  void add_batch(Shape shape, bool with_edges, size_t rows) {
    TestBatch& batch = batches_.emplace_back(rows);
    for (const TestColumn& column : types_) batch.add(column, shape, with_edges, random_);
  }

  /// Each shape, with and without edge values, for each column; neighbouring columns differ in shape.
  void add_mixed_batches() {
    const std::vector<Shape> shapes = {Shape::FlatWithStates, Shape::Flat,     Shape::DictionaryWithStates,
                                       Shape::Dictionary,     Shape::Constant, Shape::AsValues};
    for (size_t turn = 0; turn < 2 * shapes.size(); ++turn) {
      TestBatch& batch = batches_.emplace_back(1 + random_() % 20);
      for (size_t i = 0; i < types_.size(); ++i)
        batch.add(types_[i], shapes[(turn + i) % shapes.size()], turn >= shapes.size(), random_);
    }
  }

  /// `form` with a column for each `@` and a literal for each `#`.
  std::string fill(std::string_view form, const std::vector<std::string>& literals) {
    std::string sql;
    for (const char c : form) {
      if (c == '@') {
        sql += quote(pick(columns_, random_).name);
      } else if (c == '#') {
        sql += pick(literals, random_);
      } else {
        sql += c;
      }
    }
    return sql;
  }

  /// False if its types do not fit together.
  bool check(const std::string& sql) { return check(parse_expression(sql), sql); }

  bool check(const ExprPtr& unbound, const std::string& name) {
    ExprPtr expr;
    try {
      binder_.begin_check({unbound});
      expr = binder_.bind(unbound);
    } catch (const Error&) {
      return false;
    }
    walk(expr, [&](const Expr& node) { operators_.insert(node.op); });
    for (const TestBatch& batch : batches_) {
      const std::string difference = first_difference(expr, batch);
      EXPECT_EQ(difference, "") << name;
      if (!difference.empty()) break;
    }
    return true;
  }

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::set<Op>& operators() const { return operators_; }
  [[nodiscard]] uint64_t rows_applied() const { return evaluator_.rows_applied(); }

 private:
  static std::vector<Column> columns_of(const std::vector<TestColumn>& types) {
    std::vector<Column> columns;
    for (const TestColumn& type : types) columns.push_back(type.column);
    return columns;
  }

  std::string first_difference(const ExprPtr& expr, const TestBatch& batch) {
    evaluator_.start(batch.vectors.data(), batch.rows);
    const uint8_t* truths = expr->type.kind == Kind::Boolean ? evaluator_.truths(*expr) : nullptr;
    const Vector& values = evaluator_.values(*expr);
    Arena arena;
    for (size_t row = 0; row < batch.rows; ++row) {
      const Value expected = by_apply(*expr, batch, row, arena);
      Value found = values.at(row);
      if (truths != nullptr && same(found, expected)) found = value_of_truth(truths[row]);
      const uint8_t state = values.states != nullptr ? values.states[row] : uint8_t{kPresent};
      if (same(found, expected) && state == state_of(expected)) continue;
      return format("{} in state {} for {} with{}", shown(found), state, shown(expected),
                    shown_inputs(expr, batch, row));
    }
    return "";
  }

  Random random_{12};
  std::vector<TestColumn> types_ = test_columns();
  std::vector<Column> columns_;
  Binder binder_;
  Evaluator evaluator_;
  std::deque<TestBatch> batches_;
  std::set<Op> operators_;
};

const std::vector<std::string> kLiterals = {"0",
                                            "1",
                                            "-1",
                                            "2",
                                            "1.5",
                                            "1.50",
                                            "0.1",
                                            "100",
                                            "0.005",
                                            "9223372036854775807",
                                            "-9223372036854775808",
                                            "9223372036854775808",
                                            "9007199254740993",
                                            "1e20",
                                            "1e-30",
                                            "CAST('0.1' AS double)",
                                            "NULL",
                                            "TRUE",
                                            "''",
                                            "'abc'",
                                            "'é'",
                                            "'10'",
                                            "'NA'",
                                            "'2024-01-01'",
                                            "DATE '2024-03-31'",
                                            "TIMESTAMP '2024-01-01 00:00:00.5'",
                                            "TIME '09:30'",
                                            "INTERVAL '1 day'",
                                            "INTERVAL '1 month'"};

const std::vector<std::string> kBinaryOperators = {"=", "<>", "<", "<=", ">",  ">=",  "+",
                                                   "-", "*",  "/", "%",  "||", "AND", "OR"};

const std::vector<std::string> kFormsOfOneColumn = {"{0}",
                                                    "NOT {0}",
                                                    "{0} IS NULL",
                                                    "{0} IS NOT TRUE",
                                                    "-{0}",
                                                    "abs({0})",
                                                    "round({0})",
                                                    "round({0}, 1)",
                                                    "lower({0})",
                                                    "upper({0})",
                                                    "trim({0})",
                                                    "length({0})",
                                                    "substring({0}, 2, 2)",
                                                    "year({0})",
                                                    "month({0})",
                                                    "day({0})",
                                                    "extract(quarter FROM {0})",
                                                    "extract(week FROM {0})",
                                                    "extract(dow FROM {0})",
                                                    "extract(doy FROM {0})",
                                                    "extract(hour FROM {0})",
                                                    "extract(minute FROM {0})",
                                                    "extract(second FROM {0})",
                                                    "extract(epoch FROM {0})",
                                                    "date_trunc('quarter', {0})",
                                                    "date_trunc('week', {0})",
                                                    "date_trunc('hour', {0})",
                                                    "date_trunc('second', {0})",
                                                    "replace({0}, 'a', 'é')",
                                                    "greatest({0}, {0}2)",
                                                    "least({0}, {0}2, 1)",
                                                    "least({0}2, {0})",
                                                    "{0} IS DISTINCT FROM {0}2",
                                                    "{0} IN (1, 1.5, 100)",
                                                    "{0} IN ('abc', '', 'é', '1')",
                                                    "{0} IN ('2024-01-01', '1970-01-02')",
                                                    "{0} LIKE 'a%'",
                                                    "{0} ILIKE '_b%'",
                                                    "{0} RLIKE '[0-9é]$'",
                                                    "CAST({0} AS integer)",
                                                    "CAST({0} AS decimal)",
                                                    "CAST({0} AS double)",
                                                    "CAST({0} AS text)",
                                                    "CAST({0} AS boolean)",
                                                    "CAST({0} AS date)",
                                                    "CAST({0} AS timestamp)",
                                                    "CAST({0} AS time)"};

void check_forms_of_one_column(Comparison& comparison, const std::string& name) {
  for (const std::string& form : kFormsOfOneColumn) comparison.check(vformat(form, fmt::make_format_args(name)));
  // Only rules make these.
  comparison.check(call(Op::IsEmpty, {column(name)}), "empty " + name);
  comparison.check(call(Op::IsBlank, {column(name)}), "blank " + name);
  comparison.check(match(Op::Matches, column(name), "[a-z]+"), "matches " + name);
  for (const char* path : {"[]", "[].a"}) {
    const ExprPtr element = column(name + path);
    for (const ExprPtr& test : {is_missing(element), is_in(element, {"1", "a"})})
      comparison.check(for_each_element(test, element->text, {Kind::Any}), "each " + element->text);
  }
  comparison.check(special_read(Mark::ReadAsRank, column(name)), "rank " + name);
  for (const Kind kind : {Kind::Integer, kAnyNumber, Kind::Timestamp, Kind::Text}) {
    const ExprPtr read = convert(Op::Read, column(name), kind);
    comparison.check(read, format("{} as {}", name, to_string(kind)));
    comparison.check(call(Op::IsReadable, {read}), format("{} is {}", name, to_string(kind)));
  }
}

void check_random_forms(Comparison& comparison, const std::vector<std::string>& forms, int each) {
  for (const std::string& form : forms) {
    int bound = 0;
    for (int attempt = 0; attempt < 100 * each && bound < each; ++attempt)
      bound += comparison.check(comparison.fill(form, kLiterals)) ? 1 : 0;
    EXPECT_EQ(bound, each) << form;
  }
}

ReadOptions continental() {
  ReadOptions options;
  options.locale = {.decimal = ",", .thousands = ".", .zone = Zone("Europe/Berlin")};
  options.trim = true;
  return options;
}

TEST(Kernels, AgreeWithApplyOnEachOperatorOfOneColumn) {
  for (const ReadOptions& options : {ReadOptions(), continental()}) {
    Comparison comparison(options);
    comparison.add_mixed_batches();
    for (const TestColumn& type : one_of_each_type()) check_forms_of_one_column(comparison, type.column.name);
  }
}

TEST(Kernels, AgreeWithApplyOnEachOperatorOfTwoValues) {
  Comparison comparison;
  comparison.add_mixed_batches();
  for (const std::string& op : kBinaryOperators) {
    for (const TestColumn& type : one_of_each_type()) comparison.check(format("{0} {1} {0}2", type.column.name, op));
    check_random_forms(comparison, {"@ " + op + " @", "@ " + op + " #", "# " + op + " @"}, 40);
  }
}

TEST(Kernels, AgreeWithApplyOnWhatOtherKernelsMade) {
  for (const ReadOptions& options : {ReadOptions(), continental()}) {
    Comparison comparison(options);
    comparison.add_mixed_batches();
    check_random_forms(comparison,
                       {"@ * @ + @ > #", "@ / @ <= @ - #", "@ * # = @", "@ BETWEEN # AND @", "(@ + @) IS NULL",
                        "@ > # AND NOT @ = # OR @ IS NULL", "(@ < #) = (@ >= @)", "length(upper(@)) < @",
                        "lower(@) < lower(@)", "CAST(@ * # AS integer) IN (0, 1, 150)", "coalesce(@, @, #) >= #",
                        "nullif(@, #) * 2", "CASE WHEN @ > # THEN @ ELSE # END", "CAST(@ * 1 AS text)"},
                       15);
  }
}

TEST(Kernels, AreComparedOnEveryOperatorThatSurvivesBinding) {
  Comparison comparison(continental());
  comparison.add_batch(Shape::Flat, false, 3);
  for (const char* name : {"cell", "wall"}) check_forms_of_one_column(comparison, name);
  for (const std::string& op : kBinaryOperators) comparison.check("cell " + op + " cell2");
  comparison.check("CASE WHEN flag THEN nullif(int, 1) END");
  // Binding leaves no Now, CurrentDate or Cast.
  EXPECT_EQ(comparison.operators().size(), 51U);
}

TEST(Kernels, AreTakenForTheUsualExpressions) {
  for (const Shape shape : {Shape::Flat, Shape::FlatWithStates, Shape::Dictionary}) {
    Comparison comparison;
    comparison.add_batch(shape, false, 300);
    for (const char* sql : {"int > 1",
                            "1.5 <= cents",
                            "double <> 0.1",
                            "single = 0.1",
                            "date >= '2024-01-01'",
                            "int < int2",
                            "double >= double2",
                            "text < text2",
                            "text = 'abc'",
                            "int IS NULL",
                            "NOT flag OR int = 1 AND cents = 1",
                            "int + cents - 1",
                            "int * cents2",
                            "int / double",
                            "double * 2",
                            "length(text)",
                            "year(date)",
                            "extract(hour FROM instant)",
                            "date_trunc('month', nanos)",
                            "greatest(int, int2)",
                            "lower(text)",
                            "upper(cell)",
                            "CAST(rates AS decimal)",
                            "CAST(times AS timestamp)",
                            "CAST(cell AS text)"}) {
      const uint64_t before = comparison.rows_applied();
      ASSERT_TRUE(comparison.check(sql)) << sql;
      // Each predicate on a dictionary is also worked out for one missing and one unreadable value.
      EXPECT_LE(comparison.rows_applied() - before, shape == Shape::Dictionary ? 4U : 0U) << sql;
    }
  }
}

TEST(Kernels, AreTakenForListsPatternsAndValuesOfOneKind) {
  Comparison comparison;
  // Enough rows for a pattern to be given its table of states.
  comparison.add_batch(Shape::FlatWithStates, true, 4100);
  for (const char* sql :
       {"int IN (1, 2)", "text IN ('a', 'é')", "text LIKE '%b_'", "cell ILIKE 'é%'", "text RLIKE '^.$'"})
    ASSERT_TRUE(comparison.check(sql)) << sql;
  ASSERT_TRUE(comparison.check(call(Op::IsBlank, {column("text")}), "blank"));
  ASSERT_TRUE(comparison.check(call(Op::IsEmpty, {column("json_text")}), "empty"));
  EXPECT_EQ(comparison.rows_applied(), 0U);

  Comparison of_one_kind;
  of_one_kind.add_batch(Shape::Flat, false, 100);
  for (const char* sql : {"json_number > 0", "json_text = 'abc'", "wide + 1"})
    ASSERT_TRUE(of_one_kind.check(sql)) << sql;
  EXPECT_EQ(of_one_kind.rows_applied(), 0U);
}

TEST(Kernels, DoNotLendANumberTheDigitsOfItsNeighbours) {
  Comparison comparison;
  comparison.add_batch(Shape::Flat, false, 50);
  for (const char* sql : {"CAST(CAST(rates AS decimal) AS text)", "length(rates * 2)", "(rates + 0.5) LIKE '%.__'",
                          "length(coalesce(rates * 1, json_text))"})
    EXPECT_TRUE(comparison.check(sql)) << sql;
}

TEST(Kernels, DeclineWhatTheyCannotDoExactly) {
  Comparison comparison;
  comparison.add_batch(Shape::Flat, true, 100);
  for (const char* sql : {"int * int2", "lower(text)", "CAST(prices AS decimal)", "CAST(times AS timestamp)"}) {
    const uint64_t before = comparison.rows_applied();
    ASSERT_TRUE(comparison.check(sql)) << sql;
    EXPECT_EQ(comparison.rows_applied() - before, 100U) << sql;
  }
}

}  // namespace
}  // namespace sluice
