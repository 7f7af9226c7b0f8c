#include "expr/elements.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "expr/kernels.h"
#include "expr/single_values.h"
#include "value/inside_list.h"
#include "value/number.h"

namespace sluice {
namespace {

namespace ondemand = simdjson::ondemand;

ExprPtr with_element(const ExprPtr& expr, const ExprPtr& element) {
  if (expr->op == Op::Column) return element;
  auto copy = std::make_shared<Expr>(*expr);
  for (ExprPtr& arg : copy->args) arg = with_element(arg, element);
  return copy;
}

/// Takes the value of one of simdjson's results. False if that is an error.
template <typename Result, typename T>
bool take(Result&& result, T& value) {
  return std::forward<Result>(result).get(value) == simdjson::SUCCESS;
}

std::string_view token_of(ondemand::value& node) {
  std::string_view token = node.raw_json_token();
  while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ') token.remove_suffix(1);
  return token;
}

/// Python writes NaN for a missing number.
bool is_null(std::string_view token) { return token == "null" || token == "NaN"; }

/// Nothing if it is no value of JSON.
std::optional<Value> number_or_word(std::string_view token) {
  if (token == "true" || token == "false") return Value::boolean(token == "true");
  if (token == "Infinity" || token == "-Infinity") return Value::floating(token[0] == '-' ? -INFINITY : INFINITY);
  const Value number = parse_number(token);
  return number.present() || number.fault() == Fault::Overflow ? std::optional(number) : std::nullopt;
}

}  // namespace

/// Goes through one list. Each function returns false for invalid JSON.
class ElementReader::Walker {
 public:
  Walker(ElementReader& reader, Arena& arena, std::vector<Value>& out) : reader_(reader), arena_(arena), out_(out) {}

  bool whole(std::string_view json) {
    thread_local ondemand::parser parser;
    thread_local std::string padded;
    padded.assign(json).append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::document document;
    const simdjson::error_code status = parser.iterate(padded.data(), json.size(), padded.size()).get(document);
    if (status == simdjson::MEMALLOC) throw std::bad_alloc();
    ondemand::array items;
    return status == simdjson::SUCCESS && take(document.get_array(), items) && each(items, 0) && document.at_end();
  }

 private:
  bool each(ondemand::array& items, size_t step) {
    for (auto result : items) {
      ondemand::value item;
      if (!take(result, item) || !visit(item, step + 1)) return false;
    }
    return true;
  }

  /// `node` is what the steps before `step` lead to.
  bool visit(ondemand::value& node, size_t step) {
    const std::string_view token = token_of(node);
    if (token.empty()) return false;
    if (is_null(token)) {
      add_missing(step);
      return true;
    }
    if (step == reader_.steps_.size()) return add_element(node, token);
    if (const ListField::Step& name = reader_.steps_[step]) {
      ondemand::object members;
      return take(node.get_object(), members) && member(members, *name, step);
    }
    ondemand::array items;
    return take(node.get_array(), items) && each(items, step);
  }

  /// A missing list has no elements, and a missing object has missing members.
  void add_missing(size_t step) {
    if (step > reader_.last_list_) out_.emplace_back();
  }

  bool member(ondemand::object& members, const std::string& name, size_t step) {
    size_t found = 0;
    if (!visit_members(members, step, found, [&](std::string_view key) { return key == name; })) return false;
    if (found == 0) {
      // As with a column's name, another case will do.
      const auto is_near = [folded = fold(name)](std::string_view key) { return fold(key) == folded; };
      if (members.reset().error() != simdjson::SUCCESS || !visit_members(members, step, found, is_near)) return false;
    }
    if (found == 0) add_missing(step + 1);
    if (found > 1) out_.push_back(Value::unreadable(Fault::Repeated));
    if (step == reader_.last_member_) (found > 0 ? reader_.met_member_ : reader_.met_object_) = true;
    // A member that is misspelt further up leaves none to look in.
    if (found == 0 && step < reader_.last_member_) reader_.met_object_ = true;
    return true;
  }

  template <typename IsWanted>
  bool visit_members(ondemand::object& members, size_t step, size_t& found, const IsWanted& is_wanted) {
    for (auto result : members) {
      ondemand::field entry;
      if (!take(std::move(result), entry)) return false;
      const std::optional<std::string_view> key = unescaped(entry.escaped_key());
      if (!key) return false;
      if (!is_wanted(*key)) continue;
      ++found;
      if (!visit(entry.value(), step + 1)) return false;
    }
    return true;
  }

  /// By a parser of its own, since one may unescape a text only once, and keys may be gone through twice.
  std::optional<std::string_view> unescaped(std::string_view key) {
    if (key.find('\\') == std::string_view::npos) return key;
    thread_local ondemand::parser parser;
    const simdjson::padded_string quoted('"' + std::string(key) + '"');
    ondemand::document document;
    if (!take(parser.iterate(quoted), document) || !take(document.get_string(true), key)) return std::nullopt;
    return arena_.keep(key);
  }

  bool add_element(ondemand::value& node, std::string_view token) {
    std::string_view text;
    if (token[0] == '"') {
      if (!take(node.get_string(true), text)) return false;
      out_.push_back(Value::of(Kind::Text, arena_.keep(text)));
    } else if (token[0] == '[' || token[0] == '{') {
      if (!take(node.raw_json(), text)) return false;
      out_.push_back(reader_.needs_single_values_ ? Value::unreadable(Fault::Mismatch) : nested(text));
    } else if (const std::optional<Value> value = number_or_word(token)) {
      out_.push_back(*value);
    } else {
      return false;
    }
    return true;
  }

  /// An empty one is spelled with no space.
  Value nested(std::string_view json) {
    const std::string_view rest = trim_unicode(json.substr(1));
    if (rest == "]") return Value::of(Kind::Nested, "[]");
    return Value::of(Kind::Nested, rest == "}" ? "{}" : arena_.keep(json));
  }

  ElementReader& reader_;
  Arena& arena_;
  std::vector<Value>& out_;
};

ExprPtr for_each_element(const ExprPtr& predicate, const std::string& field, const Type& type) {
  const auto element = std::make_shared<const Expr>(Expr{.op = Op::Element, .text = field, .type = type});
  auto each = std::make_shared<Expr>(
      *call(Op::EachElement, {column(outermost_list_of(field)), with_element(predicate, element)}));
  each->text = field;
  return each;
}

uint8_t truth_of_all(std::span<const uint8_t> truths) {
  for (const Truth decisive : {kFalse, kUndecidable, kTrue}) {
    if (std::ranges::find(truths, decisive) != truths.end()) return decisive;
  }
  return kUnknown;
}

ElementReader::ElementReader(const Expr& each_element) {
  if (std::optional<ListField> field = parse_list_field(each_element.text)) steps_ = std::move(field->steps);
  for (size_t step = 0; step < steps_.size(); ++step) (steps_[step] ? last_member_ : last_list_) = step;
  needs_single_values_ = each_element.args[1]->op == Op::Element;
  walk(each_element.args[1], [this](const Expr& node) {
    const bool takes_element = std::ranges::count(node.args, Op::Element, &Expr::op) > 0;
    if (takes_element && needs_single_values(node)) needs_single_values_ = true;
  });
}

void ElementReader::read(const Value& list, Arena& arena, std::vector<Value>& out) {
  if (list.missing()) return;
  const size_t before = out.size();
  const bool may_be_list = list.kind == Kind::Nested || is_text(list.kind);
  if (may_be_list && Walker(*this, arena, out).whole(list.text())) return;
  out.resize(before);
  out.push_back(inside_list());
}

}  // namespace sluice
