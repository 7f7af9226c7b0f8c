#include "suite/rules/rule.h"
#include "suite/to_filter.h"

namespace sluice {
namespace {

template <bool MustExist>
Claim build(const Arguments& arguments) {
  Claim claim{arguments.fields()};
  const std::vector<std::string> targets = arguments.find("to") != nullptr ? arguments.fields("to") : claim.fields;
  if (targets.size() != claim.fields.size()) arguments.fail("`to` must name as many fields as `fields` does");
  const std::string& table = arguments.get("table").as_text();
  OtherTable other{.name = table, .keys = columns_of(targets)};
  if (arguments.find(kToFilter) != nullptr) other.filter = arguments.expression(kToFilter);
  claim.measures = {{Lookup{.keys = columns_of(claim.fields), .other = other, .must_exist = MustExist}}};
  claim.message = format("{} {} in {}.{}", key_name(claim.fields), MustExist ? "does not exist" : "exists", table,
                         key_name(targets));
  return claim;
}

std::vector<Parameter> parameters() {
  return {kFields,
          {"table", Parameter::Type::Text, Parameter::Required, "A table of the suite, of any source."},
          {"to", Parameter::Type::Fields, Parameter::Optional, "Its key columns, if they are named otherwise."},
          {kToFilter, Parameter::Type::Text, Parameter::Optional,
           "A SQL predicate over that table. Only the rows where it is true are looked in."}};
}

}  // namespace

Rule exists_in_rule() {
  return {
      "exists_in",
      Rule::Scope::Row,
      "The key is in another table.",
      "A key with a missing part is not asserted. A text file's key that meets a typed key is read as that type, so "
      "`3.0` finds the integer 3, and so is a key in JSON or SQLite. Other mismatched types are an error.",
      parameters(),
      {"exists_in: {field: user_id, table: other, to: id}", "id,user_id\n1,7\n2,8\n",
       "user_id does not exist in other.id in 1 of 2 asserted records", "id\n7\n"},
      build<true>};
}

Rule not_exists_in_rule() {
  return {"not_exists_in",
          Rule::Scope::Row,
          "The key is not in another table.",
          "It catches rows that are already loaded, or that are on a block list. Keys compare as in `exists_in`.",
          parameters(),
          {"not_exists_in: {field: id, table: other}", "id,total\n1,5\n2,7\n",
           "id exists in other.id in 1 of 2 asserted records", "id\n2\n"},
          build<false>};
}

}  // namespace sluice
