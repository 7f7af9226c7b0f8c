// Reads an Open Data Contract Standard v3 contract. Its `servers` are never looked at.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "import/given.h"
#include "import/odcs_rules.h"
#include "import/tools.h"

namespace sluice::importing {
namespace {

std::string physical_name(const Node& element) {
  const std::string physical = text_at(element, "physicalName");
  return physical.empty() ? declared_name(element) : physical;
}

bool is_set(const Node& element, std::string_view key) {
  const Node* flag = entry(element, key);
  return flag != nullptr && flag->as_boolean();
}

/// The element of the list whose `key` is `wanted`, or null.
const Node* element_with(const std::vector<Node>& list, std::string_view key, const std::string& wanted) {
  const auto found = std::ranges::find(list, wanted, [&](const Node& element) { return text_at(element, key); });
  return found != list.end() ? &*found : nullptr;
}

/// The column of a property, or the name itself if the contract does not declare it.
std::string column_in(const Node& owner, const std::string& name) {
  const Node* property = element_with(items_at(owner, "properties"), "name", name);
  return property != nullptr ? physical_name(*property) : name;
}

/// Columns of one table, by their physical names.
struct Key {
  std::string table;
  Texts fields;
  bool declared = false;
};

class OdcsImporter {
 public:
  OdcsImporter(const Node& root, Writer& writer)
      : root_(root), writer_(writer), has_timestamps_(!text_at(root, "apiVersion").starts_with("v3.0")) {}

  void read_table(const Node& table) {
    table_ = physical_name(table);
    writer_.begin_table(table_);
    Texts columns;
    Texts key;
    for (const Node& property : items_at(table, "properties")) {
      columns.push_back(physical_name(property));
      if (is_set(property, "primaryKey")) key.push_back(columns.back());
    }
    if (!columns.empty()) carry(table, "the columns", "", [&] { return Drafts{has_columns(columns, true)}; });
    if (!key.empty())
      carry(table, "the primary key", "", [&] { return Drafts{Draft("not_null").on(key), unique(key, "skip_any")}; });
    read_rules(table, "", table);
    for (const Node& property : items_at(table, "properties")) read_property(property, "", table);
  }

  /// Of the service levels, only latency is about the rows.
  void read_service_level(const Node& level) {
    const std::string property = lower(text_at(level, "property"));
    if (property != "latency" && property != "ly" && property != "freshness") return;
    writer_.end_table();
    writer_.carry(level, "the service level " + property, [&] {
      const Node* element = entry(level, "element");
      const Key key = resolve(element != nullptr ? *element : required(root_, "slaDefaultElement"));
      if (!key.declared || key.fields.size() != 1) fail("its `element` is not one property of the contract's schema");
      writer_.begin_table(key.table);
      const std::string age = required(level, "value").as_text() + required(level, "unit").as_text();
      return Drafts{Draft("freshness", key.fields[0]).set("max_age", age)};
    });
  }

 private:
  void carry(const Node& at, std::string_view what, const std::string& field, const std::function<Drafts()>& make) {
    writer_.carry(at, format("{} of {}{}{}", what, table_, field.empty() ? "" : ".", field), make);
  }

  /// `parent` is the column of the object that holds it, if any.
  void read_property(const Node& property, const std::string& parent, const Node& table) {
    const std::string field = (parent.empty() ? "" : parent + ".") + physical_name(property);
    carry(property, "the constraints", field, [&] { return constraints(property, field, parent); });
    if (const Node* type = entry(property, "logicalType"))
      carry(*type, "the type", field, [&] { return translate_logical_type(property, field, has_timestamps_); });
    if (const Node* options = entry(property, "logicalTypeOptions")) {
      if (!options->is_map()) options->fail("`logicalTypeOptions` must be a map");
      for (const Node& option : options->children)
        carry(option, option.key, field, [&] { return translate_type_option(option, property, field); });
    }
    read_rules(property, field, table);
    if (const Node* items = entry(property, "items"))
      writer_.omit(*items, format("the items of {}.{}", table_, field), "no rule looks inside an array");
    for (const Node& child : items_at(property, "properties")) read_property(child, field, table);
  }

  static Drafts constraints(const Node& property, const std::string& field, const std::string& parent) {
    Drafts drafts;
    const bool is_key = is_set(property, "primaryKey");
    if (is_set(property, "required") && !(is_key && parent.empty()))
      drafts.push_back(Draft("not_null", field).where(parent.empty() ? "" : sql_name(parent) + " IS NOT NULL"));
    if (is_set(property, "unique")) drafts.push_back(unique({field}, "skip_any"));
    if (is_key && !parent.empty()) fail("a primary key inside an object has no counterpart");
    if (const Node* listed = entry(property, "enum")) {
      Node values = *listed;
      for (Node& value : values.children) value = value.is_map() ? Node(required(value, "value")) : value;
      drafts.push_back(in_set(field, Values::of(values)));
    }
    return drafts;
  }

  /// The quality rules and relationships of a table or a property.
  void read_rules(const Node& owner, const std::string& field, const Node& table) {
    const auto column_for = [&](const std::string& name) { return column_in(table, name); };
    for (const Node& rule : items_at(owner, "quality"))
      carry(rule, "a quality rule", field, [&] { return translate_quality(rule, field, column_for); });
    for (const Node& link : items_at(owner, "relationships"))
      carry(link, "a relationship", field, [&] { return relationship(link, field); });
  }

  [[nodiscard]] Drafts relationship(const Node& link, const std::string& field) const {
    const std::string type = text_at(link, "type");
    if (!type.empty() && type != "foreignKey") fail("the type {} has no counterpart", quote(type));
    const Key from = field.empty() ? resolve(required(link, "from")) : Key{table_, {field}};
    if (from.table != table_) fail("`from` names another table");
    const Key to = resolve(required(link, "to"));
    return {foreign_key(from.fields, to.table, to.fields)};
  }

  [[nodiscard]] Key resolve(const Node& references) const {
    Key key;
    for (const std::string& reference : references.as_texts()) {
      const Key part = resolve(reference);
      if (!key.fields.empty() && part.table != key.table) fail("`{}` names several tables", references.key);
      key.table = part.table;
      key.declared = part.declared;
      key.fields.push_back(part.fields[0]);
    }
    return key;
  }

  /// `table.property` by names, or `schema/table/properties/property` by ids.
  [[nodiscard]] Key resolve(const std::string& reference) const {
    if (reference.find('#') != std::string::npos) fail("{} is in another contract", quote(reference));
    const std::vector<Node>& tables = items_at(root_, "schema");
    if (reference.find('/') != std::string::npos) {
      const Texts path = split(reference.substr(reference.starts_with('/') ? 1 : 0), '/');
      const bool well_formed = path.size() == 4 && path[0] == "schema" && path[2] == "properties";
      const Node* table = well_formed ? element_with(tables, "id", path[1]) : nullptr;
      const Node* property = table != nullptr ? element_with(items_at(*table, "properties"), "id", path[3]) : nullptr;
      if (property == nullptr) fail("{} is not a column of this contract", quote(reference));
      return {physical_name(*table), {physical_name(*property)}, true};
    }
    const size_t dot = reference.find('.');
    if (dot == std::string::npos) fail("{} is not of the form table.property", quote(reference));
    const std::string name = reference.substr(0, dot);
    const Node* table = element_with(tables, "name", name);
    if (table == nullptr) table = element_with(tables, "physicalName", name);
    if (table == nullptr) return {name, {reference.substr(dot + 1)}};
    return {physical_name(*table), {column_in(*table, reference.substr(dot + 1))}, true};
  }

  const Node& root_;
  Writer& writer_;
  bool has_timestamps_;
  std::string table_;
};

}  // namespace

void import_odcs(const Node& root, Writer& writer) {
  const Node& version = required(root, "apiVersion");
  if (!version.as_text().starts_with("v3.")) version.fail(format("only ODCS v3 can be imported, not {}", version.text));
  OdcsImporter importer(root, writer);
  for (const Node& table : items_at(root, "schema")) importer.read_table(table);
  for (const Node& level : items_at(root, "slaProperties")) importer.read_service_level(level);
}

}  // namespace sluice::importing
