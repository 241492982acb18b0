#include "oracles/case/parse_tensor.h"

#include "oracles/case/case.h"
#include "oracles/case/parse_argument.h"
#include "oracles/case/text.h"
#include "oracles/case/values.h"

namespace stridewise::suite {
namespace {

int64_t scan_bracketed(Scanner& scanner, int64_t most) {
  scanner.need("[");
  const int64_t value = scanner.integer_up_to(most);
  scanner.need("]");
  return value;
}

void scan_strides(Scanner& scanner, TensorUse /*use*/, ScannedTensor& read) {
  const size_t start = scanner.position();
  Tensor& tensor = read.tensor;
  scanner.need("[", "to open a list of strides");
  scanner.list("]", [&] {
    if (scanner.peek_number().starts_with('-'))
      Scanner::fail_at(scanner.position(), "negative strides are not supported");
    tensor.strides.push_back(scanner.integer_up_to(INT32_MAX));
  });
  if (tensor.strides.size() != tensor.sizes.size()) {
    Scanner::fail_at(start, concat("expected a stride for each of the sizes ", tensor.sizes,
                                   ", found ", tensor.strides.size()));
  }
  tensor.order = order_of_strides(tensor.sizes, tensor.strides);
}

void scan_place(Scanner& scanner, TensorUse /*use*/, ScannedTensor& read) {
  const size_t start = scanner.position();
  scanner.need("[");
  const std::string_view base = scanner.need_word("a tensor's name, as in :at[self+4]");
  const bool before = scanner.take("-");
  const int64_t distance = before || scanner.take("+") ? scanner.integer_up_to(INT64_MAX) : 0;
  scanner.need("]");
  read.at = {start, base, before ? -distance : distance};
}

void scan_fill(Scanner& scanner, TensorUse use, ScannedTensor& read) {
  scanner.need("[");
  const size_t start = scanner.position();
  const std::string_view name = scanner.need_word("a family, as in :fill[random,1]");
  const std::vector<std::string_view> known(
      Fill::kNames.begin(),
      use == TensorUse::Index ? Fill::kNames.begin() + Fill::Rounding : Fill::kNames.end());
  const auto family = std::ranges::find(known, name);
  if (family == known.end()) {
    std::string listed;
    for (const std::string_view each : known) listed += concat(listed.empty() ? "" : ", ", each);
    Scanner::fail_at(start, concat("unknown family '", name, "'; this tensor takes ", listed,
                                   ", or for one value :values[0]"));
  }
  scanner.need(",", "before the seed");
  read.tensor.fill = {static_cast<Fill::Family>(family - known.begin()),
                      scanner.integer_up_to(INT64_MAX)};
  scanner.need("]");
}

struct Attribute {
  enum Takers { Any, Inputs, Outs };

  std::string_view name;
  Takers takers;
  void (*scan)(Scanner& scanner, TensorUse use, ScannedTensor& read);
};

constexpr Attribute kAttributes[] = {
    {"order", Attribute::Any, [](Scanner& in, auto, auto& read) { read.tensor.order = in.ints(); }},
    {"dynamic", Attribute::Any, [](auto&, auto, auto& read) { read.tensor.dynamic = true; }},
    {"null", Attribute::Any, [](auto&, auto, auto& read) { read.tensor.null = true; }},
    {"offset", Attribute::Any,
     [](Scanner& in, auto, auto& read) {
       read.tensor.offset_bytes = scan_bracketed(in, kAlignmentBytes - 1);
     }},
    {"at", Attribute::Any, scan_place},
    {"spare", Attribute::Outs,
     [](Scanner& in, auto, auto& read) { read.tensor.spare = scan_bracketed(in, INT32_MAX); }},
    {"strides", Attribute::Inputs, scan_strides},
    {"start", Attribute::Inputs,
     [](Scanner& in, auto, auto& read) { read.tensor.start = scan_bracketed(in, INT32_MAX); }},
    {"values", Attribute::Inputs,
     [](Scanner& in, TensorUse use, auto& read) {
       scan_values(in, use == TensorUse::Index, read.tensor);
     }},
    {"fill", Attribute::Inputs, scan_fill},
};

const Attribute& attribute_named(std::string_view name, size_t column, TensorUse use) {
  const auto* found = std::ranges::find(kAttributes, name, &Attribute::name);
  if (found == std::end(kAttributes)) {
    std::vector<std::string_view> known;
    for (const Attribute& each : kAttributes) known.push_back(each.name);
    Scanner::fail_at(column,
                     concat("unknown attribute ':", name, "' (such as :order[0,2,3,1] or :dynamic)",
                            did_you_mean(name, known)));
  }
  if (found->takers == (use == TensorUse::Out ? Attribute::Inputs : Attribute::Outs)) {
    Scanner::fail_at(column, concat("only an ", use == TensorUse::Out ? "input" : "out",
                                    " takes ':", name, "'"));
  }
  return *found;
}

// Why the attributes of a tensor do not go together, or "".
std::string_view conflict_in(const Tensor& tensor, const Pooled<std::string_view>& seen) {
  const auto has = [&](std::string_view name) { return int{contains(seen, name)}; };
  if (tensor.spare != 0 && (!tensor.dynamic || tensor.rank() == 0)) {
    return "':spare' needs a ':dynamic' tensor of rank 1 or more";
  }
  if (int{tensor.null} + int{tensor.offset_bytes != 0} + has("at") > 1) {
    return "a tensor takes only one of ':null', ':offset' and ':at'";
  }
  if (has("values") + has("fill") + has("at") > 1) {
    return "a tensor takes only one of ':values', ':fill' and ':at'";
  }
  if (has("order") + has("strides") > 1)
    return "a tensor takes only one of ':order' and ':strides'";
  if (tensor.null && tensor.start != 0) return "a ':null' tensor has no ':start'";
  if (tensor.strides.empty() || tensor.values.empty() || tensor.numel() == 0) return "";
  Tensor mended = tensor;
  mend_values(mended);
  return mended == tensor ? "" : "the values differ where the strides repeat an element";
}

}  // namespace

ScannedTensor scan_tensor(Scanner& scanner, TensorUse use) {
  const size_t start = scanner.position();
  if (use == TensorUse::Index && Scanner(scanner).take("["))
    scanner.expected("a tensor, as in int64[2]:values[2,0]");
  const Dtype dtype = scan_dtype(scanner);
  ScannedTensor read{Tensor::of(dtype, scanner.ints())};
  Pooled<std::string_view> seen;
  while (scanner.take(":")) {
    const size_t column = scanner.position();
    const std::string_view name = scanner.need_word("an attribute such as order or dynamic");
    if (contains(seen, name)) Scanner::fail_at(column, concat("':", name, "' is given twice"));
    seen.push_back(name);
    attribute_named(name, column, use).scan(scanner, use, read);
  }
  if (const std::string_view conflict = conflict_in(read.tensor, seen); !conflict.empty()) {
    Scanner::fail_at(start, std::string(conflict));
  }
  return read;
}

}  // namespace stridewise::suite
