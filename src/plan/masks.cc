#include "plan/masks.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json_writer.h"
#include "base/text.h"
#include "table/list_field.h"

namespace sluice {
namespace {

/// `a.`, `a.b.` and `a.b.c.` for `a.b.c`. The elements of a list stand for the list.
std::vector<std::string> paths_down_to(std::string_view column) {
  std::vector<std::string> paths;
  std::string path;
  for (const std::string& name : split(outermost_list_of(column), '.')) {
    path += fold(name) + ".";
    paths.push_back(path);
  }
  return paths;
}

/// Copies a JSON value as it is parsed, less its masked fields. Numbers keep every digit, since none is converted.
class Redactor : public nlohmann::json_sax<nlohmann::json> {
 public:
  Redactor(const Masks& masks, std::string column) : masks_(masks), path_(std::move(column)) {}

  /// Only after a whole value has been parsed.
  [[nodiscard]] std::string take() { return json_.take(); }

  bool null() override { return scalar("null"); }
  bool boolean(bool truth) override { return scalar(truth ? "true" : "false"); }
  bool number_integer(int64_t number) override { return scalar(std::to_string(number)); }
  bool number_unsigned(uint64_t number) override { return scalar(std::to_string(number)); }
  bool number_float(double /*number*/, const std::string& spelled) override { return scalar(spelled); }
  bool string(std::string& text) override { return scalar(quote(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Container::Object); }
  bool start_array(size_t /*size*/) override { return open(Container::Array); }
  bool end_object() override { return close(Container::Object); }
  bool end_array() override { return close(Container::Array); }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*problem*/) override {
    return false;
  }

  bool key(std::string& name) override {
    if (hidden_depth_ > 0) return true;
    json_.key(name);
    path_ = parents_.back() + "." + name;
    hides_next_ = masks_.covers(path_);
    return true;
  }

 private:
  enum class Container : uint8_t { Object, Array };

  bool scalar(std::string_view spelled) {
    if (hidden_depth_ > 0) return true;
    if (hides_next_) {
      json_.string(kMasked);
    } else {
      json_.raw(spelled);
    }
    hides_next_ = false;
    return true;
  }

  bool open(Container container) {
    if (hidden_depth_ == 0 && !hides_next_) {
      if (container == Container::Object) {
        json_.begin_object();
      } else {
        json_.begin_array();
      }
      parents_.push_back(path_);
      return true;
    }
    scalar({});
    ++hidden_depth_;
    return true;
  }

  bool close(Container container) {
    if (hidden_depth_ > 0) {
      --hidden_depth_;
      return true;
    }
    if (container == Container::Object) {
      json_.end_object();
    } else {
      json_.end_array();
    }
    // The next item of a list has the list's path.
    path_ = std::move(parents_.back());
    parents_.pop_back();
    return true;
  }

  const Masks& masks_;
  JsonWriter json_;
  /// Of the value that comes next, and of each object or list that is open.
  std::string path_;
  std::vector<std::string> parents_;
  bool hides_next_ = false;
  /// How many objects and lists are open inside a masked value.
  size_t hidden_depth_ = 0;
};

}  // namespace

Masks::Masks(const std::vector<std::string>& fields) {
  for (const std::string& field : fields) {
    const std::vector<std::string> paths = paths_down_to(field);
    paths_.insert(paths.back());
    paths_and_parents_.insert(paths.begin(), paths.end());
  }
}

bool Masks::covers(std::string_view column) const {
  if (empty()) return false;
  // pandas stores an index under such a name if a column has its own, so it may be a copy of any masked one.
  if (column.starts_with("__index_level_")) return true;
  return std::ranges::any_of(paths_down_to(column), [this](const std::string& path) { return paths_.contains(path); });
}

bool Masks::touches(std::string_view column) const {
  return !empty() && (covers(column) || paths_and_parents_.contains(paths_down_to(column).back()));
}

Cell Masks::show(const std::string& column, const Value& value) const {
  if (!touches(column)) return to_cell(value);
  if (!covers(column) && value.missing()) return {};
  if (!covers(column) && value.kind == Kind::Nested) {
    Redactor redactor(*this, column);
    if (nlohmann::json::sax_parse(value.text(), &redactor)) return {Cell::Kind::Json, redactor.take()};
  }
  return {Cell::Kind::Masked, std::string(kMasked)};
}

}  // namespace sluice
