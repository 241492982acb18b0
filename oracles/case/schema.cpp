#include "oracles/case/schema.h"

#include "oracles/case/parse_argument.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

struct SchemaType {
  std::string_view name;
  Role single;
  std::optional<Role> listed;
};

constexpr SchemaType kSchemaTypes[] = {
    {"Tensor", Role::Tensor, Role::TensorList},
    {"int", Role::Int, Role::Ints},
    {"SymInt", Role::Int, Role::Ints},
    {"float", Role::Real, Role::Reals},
    {"bool", Role::Bool, Role::Bools},
    {"Scalar", Role::Scalar},
    {"MemoryFormat", Role::MemoryFormat},
    {"ScalarType", Role::Dtype},
    {"str", Role::String},
};

// ATen names its parameters regularly enough that a name tells how one follows the dimensions.
Role refined(Role role, std::string_view name) {
  const auto is_one_of = [=](std::initializer_list<std::string_view> names) {
    return contains(names, name);
  };
  const bool names_dims = is_one_of({"dim", "dims", "dim0", "dim1", "dim2", "dimension", "axis"});
  if (role == Role::Int && names_dims) return Role::Dim;
  if (role == Role::Ints && names_dims) return Role::Dims;
  if (role == Role::Ints && is_one_of({"size", "stride", "repeats", "normalized_shape"}))
    return Role::Sizes;
  if (role == Role::Ints && name == "dim_order") return Role::Order;
  return role == Role::Tensor && is_one_of({"index", "indices"}) ? Role::IndexTensor : role;
}

// Takes an annotation such as "(a!)", and returns whether it says that the tensor is written.
bool take_written(Scanner& scanner) {
  if (!scanner.take("(")) return false;
  scanner.word();
  const bool is_written = scanner.take("!");
  scanner.need(")");
  return is_written;
}

void read_parameter(Scanner& scanner, Schema& schema) {
  const size_t start = scanner.position();
  const auto* type = std::ranges::find(kSchemaTypes, scanner.word(), &SchemaType::name);
  if (type == std::end(kSchemaTypes)) Scanner::fail_at(start, "expected a parameter's type");
  const bool is_written = take_written(scanner);
  schema.is_in_place |= is_written && schema.parameters.empty();
  Parameter parameter{.role = type->single,
                      .is_optional = scanner.take("?"),
                      .is_updated = is_written && !schema.parameters.empty()};
  if (type->listed && scanner.take("[")) {
    scanner.word();  // the usual length
    scanner.need("]");
    parameter.role = *type->listed;
    parameter.may_list_none = std::exchange(parameter.is_optional, scanner.take("?"));
  }
  parameter.name = scanner.need_word("a parameter's name");
  parameter.role = refined(parameter.role, parameter.name);
  parameter.holds_indices =
      is_tensor(parameter.role) && refined(Role::Tensor, parameter.name) == Role::IndexTensor;
  parameter.is_mask = parameter.name == "mask" || parameter.name == "condition";
  // Only beside the sizes of a view has a stride an entry for each dimension. A window's has not.
  if (parameter.name == "stride" && parameter.role == Role::Sizes &&
      std::ranges::count(schema.parameters, "size", &Parameter::name) == 0) {
    parameter.role = Role::Ints;
  }
  if (scanner.take("=")) parameter.fallback = scan_argument(scanner, parameter);
  if (schema.parameters.size() == kMaxParameters) Scanner::fail_at(start, "too many parameters");
  schema.parameters.push_back(std::move(parameter));
}

}  // namespace

Schema::Schema(const char* text, std::string_view short_name) {
  Scanner scanner(text);
  space = scanner.need_word("a namespace");
  scanner.need("::");
  const std::string_view full = scanner.need_word("an operator's name");
  base = full.substr(0, full.find('.'));
  overload = full.substr(std::min(base.size() + 1, full.size()));
  name =
      !short_name.empty() ? concat(short_name) : concat(space == "aten" ? "" : space + "::", full);
  scanner.need("(");
  scanner.list(")", [&] {
    if (!scanner.take("*")) read_parameter(scanner, *this);
  });
  scanner.need("->");
  const auto read_result = [&] {
    scanner.need_word("the result's type");
    take_written(scanner);
    out_is_list = scanner.take("[");
  };
  if (!scanner.take("(")) {
    read_result();
    return;
  }
  out_count = 0;
  scanner.list(")", [&] {
    read_result();
    scanner.word();  // its name
    ++out_count;
  });
}

std::vector<std::string> Schema::spellings() const {
  std::vector<std::string> endings{overload.empty() ? "" : "." + overload};
  if (overload.empty()) endings.emplace_back(".default");
  if (!overload.empty() && !is_in_place) endings.push_back(concat(".", overload, "_out"));
  // PyTorch's own libraries write it so.
  if (overload == "Tensor" && space != "aten") endings.emplace_back(".tensor");
  if (!overload.empty() && name == base) endings.emplace_back();
  if (!out_overload.empty()) {
    endings.push_back("." + out_overload);
  } else if (!is_in_place && (overload.empty() || overload == "Tensor" || name == base)) {
    endings.emplace_back(".out");
  }
  std::vector<std::string> all{name};
  for (const std::string& ending : endings) {
    if (space == "aten") all.push_back(base + ending);
    for (const char* joint : {"::", "."}) all.push_back(concat(space, joint, base, ending));
  }
  return all;
}

}  // namespace stridewise::suite
