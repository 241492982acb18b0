#include "oracles/case/dtype.h"

#include <cctype>
#include <utility>

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr std::pair<std::string_view, Dtype> kAliases[] = {
    {"float", Dtype::Float32},    {"double", Dtype::Float64},     {"half", Dtype::Float16},
    {"short", Dtype::Int16},      {"int", Dtype::Int32},          {"long", Dtype::Int64},
    {"cfloat", Dtype::Complex64}, {"cdouble", Dtype::Complex128}, {"chalf", Dtype::Complex32},
};

}  // namespace

std::string dtype_name(Dtype dtype) {
  if (category(dtype) == Category::Unknown) return concat("dtype", static_cast<int>(dtype));
  return std::string(facts(dtype).name);
}

std::optional<Dtype> dtype_named(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  for (const DtypeFacts& entry : kDtypes) {
    if (entry.name == lower) return entry.dtype;
  }
  for (const auto& [alias, dtype] : kAliases) {
    if (alias == lower) return dtype;
  }
  constexpr std::string_view kPrefix = "dtype";
  if (!lower.starts_with(kPrefix)) return std::nullopt;
  int8_t code = 0;
  const char* end = lower.data() + lower.size();
  const auto parsed = std::from_chars(lower.data() + kPrefix.size(), end, code);
  if (parsed.ec != std::errc() || parsed.ptr != end || code < 0) return std::nullopt;
  return static_cast<Dtype>(code);
}

}  // namespace stridewise::suite
