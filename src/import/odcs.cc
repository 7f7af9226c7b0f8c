// Reads an Open Data Contract Standard v3 contract. Its `servers` are never looked at.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/fail.h"
#include "base/text.h"
#include "import/odcs_rules.h"
#include "import/tools.h"

namespace sluice::importing {
namespace {

// The keys that have no bearing on a verdict: they describe the data, its keepers, or where and how it is stored.
constexpr std::string_view kHarmlessInContract =
    "kind id name version status tenant domain dataProduct description context tags servers support price team roles "
    "slaDefaultElement contractCreatedTs customProperties authoritativeDefinitions";
constexpr std::string_view kHarmlessInElement =
    "id name businessName description context synonyms deprecated tags physicalType customProperties "
    "authoritativeDefinitions";
constexpr std::string_view kHarmlessInTable = "logicalType dataGranularityDescription";
constexpr std::string_view kHarmlessInProperty =
    "classification criticalDataElement encryptedName examples partitioned partitionKeyPosition primaryKeyPosition "
    "transformDescription transformLogic transformSourceObjects";
constexpr std::string_view kHarmlessInEnumValue = "id label description tags customProperties authoritativeDefinitions";
constexpr std::string_view kHarmlessInRelationship = "id name description customProperties";
constexpr std::string_view kHarmlessInLatency = "id description driver scheduler schedule customProperties";
/// The service levels that are about the service and not its rows, with their short names, in lower case.
constexpr std::string_view kLevelsOfService =
    "availability av throughput th errorrate er generalavailability ga endofsupport es endoflife el retention re "
    "frequency fy timetodetect td timetonotify tn timetorepair tr timeofavailability";

/// Finds the elements of lists, in a time that does not grow with a list's length.
class ElementFinder {
 public:
  /// The first element of the list whose `key` is `wanted`, or null.
  const Node* find(const std::vector<Node>& list, const std::string& key, const std::string& wanted) {
    std::unordered_map<std::string, const Node*>& index = indexes_[{&list, key}];
    if (index.empty()) {
      for (const Node& element : list) index.try_emplace(label_at(element, key), &element);
    }
    const auto found = index.find(wanted);
    return found != index.end() ? found->second : nullptr;
  }

 private:
  std::map<std::pair<const std::vector<Node>*, std::string>, std::unordered_map<std::string, const Node*>> indexes_;
};

/// Columns of one table, by their physical names.
struct Key {
  std::string table;
  Texts fields;
  bool declared = false;
};

class OdcsImporter {
 public:
  OdcsImporter(const Node& root, Ledger& ledger, Writer& writer)
      : root_(root),
        ledger_(ledger),
        writer_(writer),
        has_timestamps_(!label_at(root, "apiVersion").starts_with("v3.0")) {}

  void read_table(const Node& table) {
    table_ = physical_name(table);
    writer_.begin_table(table_);
    ledger_.pass_over(table, kHarmlessInElement);
    ledger_.pass_over(table, kHarmlessInTable);
    Texts columns;
    Texts key;
    for (const Node& property : ledger_.items(table, "properties")) {
      columns.push_back(physical_name(property));
      if (is_set(property, "primaryKey")) key.push_back(columns.back());
    }
    if (!columns.empty())
      writer_.carry_part(table, describe("the columns", ""), [&] { return Drafts{has_columns(columns, true)}; });
    if (!key.empty())
      writer_.carry_part(table, describe("the primary key", ""),
                         [&] { return Drafts{Draft("not_null").on(key), unique(key, "skip_any")}; });
    read_rules(table, "", table);
    for (const Node& property : ledger_.items(table, "properties")) read_property(property, "", table);
  }

  /// Of the service levels, only latency is about the rows.
  void read_service_level(const Node& level) {
    const std::string property = lower(ledger_.text(level, "property"));
    static const Texts levels_of_service = split(kLevelsOfService, ' ');
    if (std::ranges::find(levels_of_service, property) != levels_of_service.end()) {
      ledger_.account_for(level);
      return;
    }
    writer_.end_table();
    writer_.carry(level, "the service level " + property, [&] {
      if (property != "latency" && property != "ly" && property != "freshness") fail(kNoRule);
      ledger_.pass_over(level, kHarmlessInLatency);
      const Node* element = ledger_.entry(level, "element");
      const Key key = resolve(element != nullptr ? *element : ledger_.required(root_, "slaDefaultElement"));
      if (!key.declared || key.fields.size() != 1) fail("its `element` is not one property of the contract's schema");
      writer_.begin_table(key.table);
      const std::string& unit = ledger_.required(level, "unit").as_text();
      return Drafts{fresh(key.fields[0], ledger_.required(level, "value").as_text() + unit)};
    });
  }

 private:
  [[nodiscard]] std::string physical_name(const Node& element) const {
    const std::string physical = ledger_.text(element, "physicalName");
    return physical.empty() ? ledger_.name_of(element) : physical;
  }

  [[nodiscard]] bool is_set(const Node& element, std::string_view key) const {
    const Node* flag = ledger_.entry(element, key);
    return flag != nullptr && flag->as_boolean();
  }

  /// The column of a property, or the name itself if the contract does not declare it.
  [[nodiscard]] std::string column_in(const Node& owner, const std::string& name) const {
    const Node* property = elements_.find(ledger_.items(owner, "properties"), "name", name);
    return property != nullptr ? physical_name(*property) : name;
  }

  [[nodiscard]] std::string describe(std::string_view what, const std::string& field) const {
    return format("{} of {}{}{}", what, table_, field.empty() ? "" : ".", field);
  }

  void carry(const Node& original, std::string_view what, const std::string& field,
             const std::function<Drafts()>& make) {
    writer_.carry(original, describe(what, field), make);
  }

  /// `parent` is the column of the object that holds it, if any.
  void read_property(const Node& property, const std::string& parent, const Node& table) {
    const std::string field = (parent.empty() ? "" : parent + ".") + physical_name(property);
    ledger_.pass_over(property, kHarmlessInElement);
    ledger_.pass_over(property, kHarmlessInProperty);
    // A measure, unlike these, is computed and need not be a column.
    const std::string role = label_at(property, "semanticType");
    if (role == "column" || role == "dimension") ledger_.pass_over(property, "semanticType");
    writer_.carry_part(property, describe("the constraints", field),
                       [&] { return constraints(property, field, parent); });
    if (const Node* listed = ledger_.entry(property, "enum"))
      carry(*listed, "the enum", field, [&] { return Drafts{in_set(field, enum_values(*listed))}; });
    if (const Node* type = ledger_.entry(property, "logicalType"))
      carry(*type, "the type", field,
            [&] { return translate_logical_type(property, field, has_timestamps_, ledger_); });
    if (const Node* options = ledger_.entry(property, "logicalTypeOptions")) {
      if (!options->is_map()) options->fail("`logicalTypeOptions` must be a map");
      for (const Node& option : options->children)
        carry(option, option.key, field, [&] { return translate_type_option(option, property, field, ledger_); });
    }
    read_rules(property, field, table);
    if (const Node* items = ledger_.entry(property, "items"))
      writer_.omit(*items, format("the items of {}.{}", table_, field), "no rule looks inside an array");
    for (const Node& child : ledger_.items(property, "properties")) read_property(child, field, table);
  }

  [[nodiscard]] Drafts constraints(const Node& property, const std::string& field, const std::string& parent) const {
    Drafts drafts;
    const bool is_key = is_set(property, "primaryKey");
    const bool is_in_primary_key = is_key && parent.empty();
    if (is_set(property, "required") && !is_in_primary_key)
      drafts.push_back(Draft("not_null", field).where(parent.empty() ? "" : sql_name(parent) + " IS NOT NULL"));
    if (is_set(property, "unique")) drafts.push_back(unique({field}, "skip_any"));
    if (is_key && !parent.empty()) fail("a primary key inside an object has no counterpart");
    return drafts;
  }

  /// Each is a value, or a map that describes one.
  [[nodiscard]] Values enum_values(const Node& listed) const {
    Node values = listed;
    for (size_t i = 0; i < listed.children.size(); ++i) {
      const Node& item = listed.children[i];
      if (!item.is_map()) continue;
      ledger_.pass_over(item, kHarmlessInEnumValue);
      values.children[i] = ledger_.required(item, "value");
    }
    return Values::of(values);
  }

  /// The quality rules and relationships of a table or a property.
  void read_rules(const Node& owner, const std::string& field, const Node& table) {
    const auto column_for = [&](const std::string& name) { return column_in(table, name); };
    for (const Node& rule : ledger_.items(owner, "quality"))
      carry(rule, "a quality rule", field, [&] { return translate_quality(rule, field, column_for, ledger_); });
    for (const Node& link : ledger_.items(owner, "relationships"))
      carry(link, "a relationship", field, [&] { return relationship(link, field); });
  }

  [[nodiscard]] Drafts relationship(const Node& link, const std::string& field) const {
    ledger_.pass_over(link, kHarmlessInRelationship);
    const std::string type = ledger_.text(link, "type");
    if (!type.empty() && type != "foreignKey") fail("the type {} has no counterpart", quote(type));
    const Key from = field.empty() ? resolve(ledger_.required(link, "from")) : Key{table_, {field}};
    if (from.table != table_) fail("`from` names another table");
    const Key to = resolve(ledger_.required(link, "to"));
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

  [[nodiscard]] Key resolve(const std::string& reference) const {
    if (reference.find('#') != std::string::npos) fail("{} is in another contract", quote(reference));
    const std::vector<Node>& tables = ledger_.items(root_, "schema");
    const bool is_path = reference.find('/') != std::string::npos;
    return is_path ? resolve_ids(reference, tables) : resolve_names(reference, tables);
  }

  /// `schema/table/properties/property`.
  [[nodiscard]] Key resolve_ids(const std::string& reference, const std::vector<Node>& tables) const {
    const Texts path = split(reference.substr(reference.starts_with('/') ? 1 : 0), '/');
    const bool well_formed = path.size() == 4 && path[0] == "schema" && path[2] == "properties";
    const Node* table = well_formed ? elements_.find(tables, "id", path[1]) : nullptr;
    const Node* property =
        table != nullptr ? elements_.find(ledger_.items(*table, "properties"), "id", path[3]) : nullptr;
    if (property == nullptr) fail("{} is not a column of this contract", quote(reference));
    return {physical_name(*table), {physical_name(*property)}, true};
  }

  /// `table.property`.
  [[nodiscard]] Key resolve_names(const std::string& reference, const std::vector<Node>& tables) const {
    const size_t dot = reference.find('.');
    if (dot == std::string::npos) fail("{} is not of the form table.property", quote(reference));
    const std::string name = reference.substr(0, dot);
    const Node* table = elements_.find(tables, "name", name);
    if (table == nullptr) table = elements_.find(tables, "physicalName", name);
    if (table == nullptr) return {name, {reference.substr(dot + 1)}};
    return {physical_name(*table), {column_in(*table, reference.substr(dot + 1))}, true};
  }

  const Node& root_;
  Ledger& ledger_;
  Writer& writer_;
  bool has_timestamps_;
  std::string table_;
  mutable ElementFinder elements_;
};

}  // namespace

void import_odcs(const Node& root, Ledger& ledger, Writer& writer) {
  const Node& version = ledger.required(root, "apiVersion");
  if (!version.as_text().starts_with("v3.")) version.fail(format("only ODCS v3 can be imported, not {}", version.text));
  ledger.pass_over(root, kHarmlessInContract);
  OdcsImporter importer(root, ledger, writer);
  for (const Node& table : ledger.items(root, "schema")) importer.read_table(table);
  for (const Node& level : ledger.items(root, "slaProperties")) importer.read_service_level(level);
}

}  // namespace sluice::importing
