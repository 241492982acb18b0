#include "oracles/case/parse.h"

#include "oracles/case/number.h"
#include "oracles/case/print.h"
#include "oracles/case/text.h"
#include "oracles/specs/table.h"

namespace stridewise::suite {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view line) : scanner_(line) {}

  std::optional<Case> parse() {
    if (scanner_.at_end()) return std::nullopt;
    read_operator();
    while (!scanner_.at_end()) read_argument();
    for (const Parameter& parameter : call_.spec->parameters) {
      if (!parameter.fallback && !contains(given_, parameter.name)) {
        scanner_.expected(concat("the argument '", parameter.name, "='"));
      }
    }
    resolve_aliases();
    return std::move(call_);
  }

 private:
  // An :at attribute, whose base may come later in the line.
  struct PendingAlias {
    size_t position;
    int64_t out;
    std::string_view base;
    int64_t offset_bytes;
  };

  enum class Use { Data, Index, Out };

  void read_operator() {
    const size_t start = scanner_.position();
    std::string name(scanner_.need_word("an operator's name"));
    while (scanner_.take("::")) name += concat("::", scanner_.word());
    const Spec* spec = find_spec(name);
    if (spec == nullptr) Scanner::fail_at(start, unknown_operator_message(name));
    call_ = Case::of(*spec);
  }

  void read_argument() {
    const size_t start = scanner_.position();
    const std::string_view name = scanner_.need_word("an argument's name");
    const auto& parameters = call_.spec->parameters;
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter == parameters.end() && name != "out") {
      std::vector<std::string_view> known{"out"};
      for (const Parameter& other : parameters) known.push_back(other.name);
      Scanner::fail_at(start, concat("unknown argument '", name, "' (", signature_text(*call_.spec),
                                     ")", did_you_mean(name, known)));
    }
    if (contains(given_, name)) Scanner::fail_at(start, concat("'", name, "' is given twice"));
    given_.push_back(name);
    scanner_.need("=", "after an argument's name");

    if (name == "out") {
      call_.set_outs(read_tensors(Use::Out, call_.spec->out_is_list));
    } else if (is_tensor(parameter->role)) {
      const Use use = parameter->role == Role::IndexTensor ? Use::Index : Use::Data;
      call_.set_tensors(name, read_tensors(use, parameter->role == Role::TensorList));
    } else {
      call_.set(name, read_value(*parameter));
    }
  }

  Argument read_value(const Parameter& parameter) {
    const Role role = parameter.role;
    if (parameter.is_optional() && scanner_.take_word("none")) return Argument::none();
    if (is_int(role)) return Argument::of_int(scanner_.integer());
    if (is_int_list(role)) return Argument::of_ints(scanner_.ints());
    if (role == Role::MemoryFormat) {
      for (int64_t code = 0; code < std::ssize(kMemoryFormatNames); ++code) {
        if (scanner_.take_word(kMemoryFormatNames[code])) return Argument::of_int(code);
      }
      scanner_.expected(
          "none, contiguous_format, preserve_format, channels_last or channels_last_3d");
    }
    if (scanner_.take_word("true")) return Argument::of_bool(true);
    if (scanner_.take_word("false")) return Argument::of_bool(false);
    if (role == Role::Bool) scanner_.expected("true or false");
    const std::string_view number = scanner_.peek_number();
    const bool whole = !number.empty() && number.find_first_not_of("+-0123456789") == number.npos;
    return whole ? Argument::of_int(scanner_.integer()) : Argument::of_real(scanner_.real());
  }

  Pooled<Tensor> read_tensors(Use use, bool is_list) {
    Pooled<Tensor> list;
    const auto read_one = [&] { list.push_back(read_tensor(use, std::ssize(list))); };
    if (is_list) {
      scanner_.need("(", "to open a list of tensors");
      scanner_.list(")", read_one);
    } else {
      read_one();
    }
    return list;
  }

  Tensor read_tensor(Use use, int64_t place) {
    const size_t start = scanner_.position();
    const Dtype dtype = scan_dtype(scanner_);
    Tensor tensor = Tensor::of(dtype, scanner_.ints());
    Pooled<std::string_view> seen;
    while (scanner_.take(":")) {
      const size_t at = scanner_.position();
      const std::string_view name = scanner_.need_word("an attribute such as order or dynamic");
      if (contains(seen, name)) Scanner::fail_at(at, concat("':", name, "' is given twice"));
      seen.push_back(name);
      read_attribute(name, at, use, place, tensor);
    }
    if (tensor.spare != 0 && (!tensor.dynamic || tensor.rank() == 0)) {
      Scanner::fail_at(start, "':spare' needs a ':dynamic' tensor of rank 1 or more");
    }
    if (int{tensor.null} + int{tensor.offset_bytes != 0} + int{contains(seen, "at")} > 1) {
      Scanner::fail_at(start, "a tensor takes only one of ':null', ':offset' and ':at'");
    }
    return tensor;
  }

  void read_attribute(std::string_view name, size_t at, Use use, int64_t place, Tensor& tensor) {
    if ((name == "spare" || name == "at") && use != Use::Out) {
      Scanner::fail_at(at, concat("only an out takes ':", name, "'"));
    }
    if (name == "order") {
      tensor.order = scanner_.ints();
    } else if (name == "dynamic") {
      tensor.dynamic = true;
    } else if (name == "null") {
      tensor.null = true;
    } else if (name == "spare") {
      tensor.spare = read_bracketed(INT32_MAX);
    } else if (name == "offset") {
      tensor.offset_bytes = read_bracketed(kAlignmentBytes - 1);
    } else if (name == "at") {
      scanner_.need("[");
      const std::string_view base = scanner_.need_word("a tensor's name, as in :at[self+4]");
      const bool before = scanner_.take("-");
      const int64_t distance = before || scanner_.take("+") ? read_bounded(INT64_MAX) : 0;
      const int64_t offset = before ? -distance : distance;
      scanner_.need("]");
      aliases_.push_back({at, place, base, offset});
    } else if (name == "values") {
      if (use != Use::Index) Scanner::fail_at(at, "only an index tensor takes ':values'");
      read_values(at, tensor);
    } else {
      const std::vector<std::string_view> known{"order", "dynamic", "spare", "offset",
                                                "null",  "at",      "values"};
      Scanner::fail_at(
          at, concat("unknown attribute ':", name, "' (such as :order[0,2,3,1] or :dynamic)",
                     did_you_mean(name, known)));
    }
  }

  int64_t read_bounded(int64_t most) {
    const size_t start = scanner_.position();
    const int64_t value = scanner_.integer();
    if (value < 0 || value > most) {
      Scanner::fail_at(start, concat("expected 0 to ", most, ", found ", value));
    }
    return value;
  }

  int64_t read_bracketed(int64_t most) {
    scanner_.need("[");
    const int64_t value = read_bounded(most);
    scanner_.need("]");
    return value;
  }

  void read_values(size_t at, Tensor& tensor) {
    tensor.values = scanner_.ints();
    if (std::ssize(tensor.values) != tensor.numel()) {
      Scanner::fail_at(at, concat("expected a value for each element of ", tensor.sizes, ", found ",
                                  tensor.values.size()));
    }
    if (!is_integer(tensor.dtype)) return;
    for (const int64_t value : tensor.values) {
      if (value < lowest(tensor.dtype) || value > highest(tensor.dtype)) {
        Scanner::fail_at(at, concat(value, " does not fit ", dtype_name(tensor.dtype)));
      }
    }
  }

  void resolve_aliases() {
    for (const PendingAlias& pending : aliases_) {
      const int64_t number = call_.input_count() + pending.out;
      int64_t base = 0;
      while (base < number && call_.tensor_name(base) != pending.base) ++base;
      if (base == number || call_.tensors[base].null) {
        Scanner::fail_at(pending.position,
                         concat("expected an input or an earlier out that is not null, found '",
                                pending.base, "'"));
      }
      call_.tensors[number].alias = Alias{base, pending.offset_bytes};
    }
  }

  Scanner scanner_;
  Case call_;
  Pooled<std::string_view> given_;
  std::vector<PendingAlias> aliases_;
};

}  // namespace

Dtype scan_dtype(Scanner& scanner) {
  const size_t start = scanner.position();
  const std::string_view name = scanner.need_word("a dtype, as in float32[2,3]");
  if (const auto dtype = dtype_named(name)) return *dtype;
  std::vector<std::string_view> known;
  known.reserve(kDtypes.size());
  for (const DtypeFacts& entry : kDtypes) known.push_back(entry.name);
  Scanner::fail_at(start, concat("unknown dtype '", name, "'", did_you_mean(name, known)));
}

std::optional<Case> parse_line(std::string_view line) {
  if (line.size() > kMaxLineBytes) {
    Scanner::fail_at(kMaxLineBytes, "a line may have at most 64 KiB");
  }
  return Parser(line).parse();
}

Case parse_printed(std::string_view text) { return Parser(text).parse().value(); }

Case parse_case(std::string_view line) {
  std::optional<Case> call = parse_line(line);
  if (!call) Scanner::fail_at(0, "expected a case, found none");
  return std::move(*call);
}

}  // namespace stridewise::suite
