#include "oracles/specs/composed/read_expression.h"

#include <ranges>

#include "oracles/case/text.h"
#include "oracles/specs/composed/composed.h"
#include "oracles/specs/composed/functions.h"

namespace stridewise::suite::specs::composed {
namespace {

constexpr int kMostNesting = 200;

struct Infix {
  std::string_view symbol;
  std::string_view function;
  int precedence;
};

constexpr int kOfSign = 6;
constexpr int kOfPower = 7;

// A symbol comes before those that it begins with.
constexpr Infix kInfixes[] = {
    {"**", "pow", kOfPower}, {"//", "floor_divide", 5}, {"*", "mul", 5}, {"/", "div", 5},
    {"%", "remainder", 5},   {"@", "matmul", 5},        {"+", "add", 4}, {"-", "sub", 4},
    {"&", "bitwise_and", 3}, {"|", "bitwise_or", 2},    {"<=", "le", 1}, {">=", "ge", 1},
    {"==", "eq", 1},         {"!=", "ne", 1},           {"<", "lt", 1},  {">", "gt", 1}};

class ExpressionReader {
 public:
  ExpressionReader(Scanner& scanner, Definition& definition, const Registry& registry)
      : scanner_(scanner), definition_(definition), registry_(registry) {}

  Expression read() {
    Expression first = read_above(0);
    if (!scanner_.take_word("if")) return first;
    Expression flag = read_above(0);
    if (!scanner_.take_word("else")) scanner_.expected("'else'");
    deepen();
    return {.kind = Expression::Choice, .operands = {std::move(first), std::move(flag), read()}};
  }

 private:
  // Each operator and bracket of a line counts, since the evaluation recurses through them.
  void deepen() {
    if (++nesting_ > kMostNesting)
      Scanner::fail_at(scanner_.position(), "this step is too long; give its parts names");
  }

  Expression read_above(int precedence) {
    Expression left = read_signed();
    for (;;) {
      Scanner ahead = scanner_;
      const size_t start = ahead.position();
      const auto* infix = std::ranges::find_if(
          kInfixes, [&](const Infix& each) { return ahead.take(each.symbol); });
      if (infix == std::end(kInfixes) || infix->precedence <= precedence) return left;
      scanner_ = ahead;
      deepen();
      Expression right = read_above(infix->precedence == kOfPower ? kOfSign : infix->precedence);
      left = call_of(infix->function, {std::move(left), std::move(right)}, start);
    }
  }

  Expression read_signed() {
    const size_t start = scanner_.position();
    for (const auto& [symbol, function] : {std::pair{"-", "neg"}, {"~", "bitwise_not"}}) {
      if (!scanner_.take(symbol)) continue;
      deepen();
      return call_of(function, {read_above(kOfSign)}, start);
    }
    Expression value = read_primary();
    while (scanner_.take("[")) {
      deepen();
      value = call_of("entry", {std::move(value), read()}, start);
      scanner_.need("]");
    }
    return value;
  }

  Expression read_primary() {
    if (scanner_.take("(")) {
      deepen();
      Expression inner = read();
      scanner_.need(")");
      return inner;
    }
    if (scanner_.take("[")) {
      deepen();
      Expression list{.kind = Expression::List};
      scanner_.list("]", [&] {
        list.operands.push_back(scanner_.take("...") ? Expression{Expression::Leading} : read());
      });
      return list;
    }
    if (const std::optional<Argument> constant = take_constant(scanner_))
      return {.constant = Value::of(*constant)};
    const size_t start = scanner_.position();
    const std::string_view word = scanner_.need_word("a name, a number or a list");
    if (scanner_.take("(")) return call_of(word, read_operands(), start);
    if (word == "dtype") return {Expression::DataDtype};
    std::vector<std::string_view> known;
    for (const Slot& slot : definition_.slots) {
      if (slot.name == word) return {.kind = Expression::Name, .slot = known.size()};
      known.push_back(slot.name);
    }
    if (const std::optional<Dtype> dtype = dtype_named(word))
      return {.constant = Value::of(*dtype)};
    Scanner::fail_at(start, concat("'", word, "' is no parameter, size or earlier step",
                                   word.find('.') != word.npos
                                       ? "; write a method as a function, as in mean(x, -1)"
                                       : did_you_mean(word, known)));
  }

  std::vector<Expression> read_operands() {
    deepen();
    std::vector<Expression> operands;
    scanner_.list(")", [&] {
      Scanner ahead = scanner_;
      const std::string_view word = ahead.word();
      const bool is_keyword = !word.empty() && !ahead.take("==") && ahead.take("=");
      if (is_keyword) scanner_ = ahead;
      operands.push_back(read());
      if (is_keyword) operands.back().keyword = word;
    });
    return operands;
  }

  Expression call_of(std::string_view function, std::vector<Expression> operands, size_t start) {
    Expression call{.kind = Expression::Call,
                    .function = std::string(function),
                    .overloads = steps_named(function, registry_),
                    .operands = std::move(operands)};
    if (call.overloads.empty() && !contains(own_function_names(), function))
      Scanner::fail_at(start, why_no_step(function));
    definition_.has_rows |= function == "matmul";
    for (const Spec* spec : call.overloads) definition_.has_rows |= spec->row_dims != nullptr;
    return call;
  }

  std::string why_no_step(std::string_view function) const {
    const std::string_view first = function.substr(0, function.find('.'));
    if (contains(definition_.slots | std::views::transform(&Slot::name), first))
      return "write a method as a function, as in mean(x, -1)";
    if (registry_.find(function) != nullptr)
      return concat("the suite judges '", function, "', but cannot take it as a step");
    std::vector<std::string_view> known = own_function_names();
    for (const Spec& spec : registry_.specs()) {
      if (is_step(spec)) known.push_back(spec.schema.base);
    }
    return concat("the suite has no step '", function, "'", did_you_mean(function, known));
  }

  Scanner& scanner_;
  Definition& definition_;
  const Registry& registry_;
  int nesting_ = 0;
};

}  // namespace

Expression read_expression(Scanner& scanner, Definition& definition, const Registry& registry) {
  return ExpressionReader(scanner, definition, registry).read();
}

std::optional<Argument> take_constant(Scanner& scanner) {
  if (scanner.take_word("none")) return Argument::none();
  if (scanner.take_word("true")) return Argument::of_bool(true);
  if (scanner.take_word("false")) return Argument::of_bool(false);
  if (Scanner ahead = scanner; ahead.take("\"")) return Argument::of_text(scanner.quoted());
  std::string_view number = scanner.peek_number();
  if (number.starts_with('-')) number.remove_prefix(1);
  const bool is_named = number == "inf" || number == "nan";
  if (number.empty() || (!is_named && std::isdigit(number[0]) == 0 && number[0] != '.'))
    return std::nullopt;
  return scanner.is_at_integer() ? Argument::of_int(scanner.integer())
                                 : Argument::of_real(scanner.real());
}

bool is_reserved(std::string_view word) {
  Scanner scanner(word);
  return std::isdigit(word[0]) != 0 || word.find('.') != word.npos || take_constant(scanner) ||
         std::ranges::count(kDtypes, word, &DtypeFacts::name) > 0 ||
         contains(std::array{"dtype", "if", "else", "return", "operator"}, word);
}

}  // namespace stridewise::suite::specs::composed
