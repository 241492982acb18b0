// Turns a boxed call into the parameters of a typed function, or says why they do not match.
#pragma once

#include "answer.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace stridewise::typed::detail {

// Parameter<T> has fits() and read() for each type T that can take an argument.
template <class T>
struct Parameter {
  static_assert(sizeof(T) == 0,
                "an operator's function takes Input, InPlace, Output, int64_t, bool, double, "
                "Number, Ints, Doubles, std::string_view, a std::optional or std::vector of "
                "those, and StridewiseCall&");
};

template <StridewiseArgumentKind kKind>
struct OfKind {
  static bool fits(const StridewiseArgument& given) { return given.kind == kKind; }
};

template <>
struct Parameter<int64_t> : OfKind<STRIDEWISE_ARGUMENT_INT> {
  static int64_t read(const StridewiseArgument& given) { return given.integer; }
};

template <>
struct Parameter<bool> : OfKind<STRIDEWISE_ARGUMENT_BOOL> {
  static bool read(const StridewiseArgument& given) { return given.integer != 0; }
};

template <>
struct Parameter<double> : OfKind<STRIDEWISE_ARGUMENT_DOUBLE> {
  static double read(const StridewiseArgument& given) { return given.real; }
};

template <>
struct Parameter<std::string_view> : OfKind<STRIDEWISE_ARGUMENT_STRING> {
  static std::string_view read(const StridewiseArgument& given) { return given.text; }
};

template <>
struct Parameter<Ints> : OfKind<STRIDEWISE_ARGUMENT_INTS> {
  static Ints read(const StridewiseArgument& given) { return {given.ints, given.count}; }
};

template <>
struct Parameter<Doubles> : OfKind<STRIDEWISE_ARGUMENT_DOUBLES> {
  static Doubles read(const StridewiseArgument& given) { return {given.reals, given.count}; }
};

template <>
struct Parameter<std::vector<int64_t>> : Parameter<Ints> {};

template <>
struct Parameter<std::vector<double>> : Parameter<Doubles> {};

template <>
struct Parameter<Number> {
  static bool fits(const StridewiseArgument& given) {
    return Parameter<int64_t>::fits(given) || Parameter<bool>::fits(given) ||
           Parameter<double>::fits(given);
  }
  static Number read(const StridewiseArgument& given) {
    return {given.kind, given.integer, given.real};
  }
};

template <class T>
bool holds(const StridewiseTensor& tensor) {
  static_assert(std::is_void_v<T> || kDtypeOf<T> != STRIDEWISE_NO_TENSOR,
                "specialize kDtypeOf for this type of element");
  return std::is_void_v<T> || tensor.dtype == kDtypeOf<T>;
}

template <class T>
struct Parameter<InputOf<T>> {
  static bool fits(const StridewiseArgument& given) {
    return given.kind == STRIDEWISE_ARGUMENT_TENSOR && holds<T>(*given.tensors);
  }
  static InputOf<T> read(const StridewiseArgument& given) { return InputOf<T>(*given.tensors); }
};

template <class T>
struct Parameter<InPlaceOf<T>> : Parameter<InputOf<T>> {
  static InPlaceOf<T> read(const StridewiseArgument& given) { return InPlaceOf<T>(*given.tensors); }
};

template <class T>
struct Parameter<OutputOf<T>> : Parameter<InputOf<T>> {
  // The call's outs are not const.
  static OutputOf<T> read(const StridewiseArgument& given) {
    return OutputOf<T>(const_cast<StridewiseTensor&>(*given.tensors));
  }
};

template <class T>
struct Parameter<std::optional<T>> {
  static bool fits(const StridewiseArgument& given) {
    return given.kind == STRIDEWISE_ARGUMENT_NONE || Parameter<T>::fits(given);
  }
  static std::optional<T> read(const StridewiseArgument& given) {
    if (given.kind == STRIDEWISE_ARGUMENT_NONE) return std::nullopt;
    return T(Parameter<T>::read(given));
  }
};

inline StridewiseArgument entry_of(const StridewiseArgument& list, size_t position) {
  StridewiseArgument entry{};
  entry.name = list.name;
  entry.tensors = list.tensors + position;
  entry.kind = entry.tensors->dtype == STRIDEWISE_NO_TENSOR ? STRIDEWISE_ARGUMENT_NONE
                                                            : STRIDEWISE_ARGUMENT_TENSOR;
  return entry;
}

template <class T>
struct Parameter<std::vector<T>> {
  static bool fits(const StridewiseArgument& given) {
    bool all = given.kind == STRIDEWISE_ARGUMENT_TENSORS;
    for (size_t i = 0; all && i < given.count; ++i) all = Parameter<T>::fits(entry_of(given, i));
    return all;
  }
  static std::vector<T> read(const StridewiseArgument& given) {
    std::vector<T> entries;
    entries.reserve(given.count);
    for (size_t i = 0; i < given.count; ++i) {
      entries.push_back(Parameter<T>::read(entry_of(given, i)));
    }
    return entries;
  }
};

template <class T>
inline constexpr bool kIsOutput = false;
template <class T>
inline constexpr bool kIsOutput<OutputOf<T>> = true;
template <class T>
inline constexpr bool kIsOutput<std::vector<OutputOf<T>>> = true;

template <class T>
inline constexpr bool kIsInPlace = false;
template <class T>
inline constexpr bool kIsInPlace<InPlaceOf<T>> = true;

// Where an operator leaves its result.
enum class Style { WritesOuts, InPlace, ReturnsResults };

// The type that takes an argument, for a message.
inline std::string type_for(const StridewiseArgument& given) {
  switch (given.kind) {
    case STRIDEWISE_ARGUMENT_NONE:
      return "none, which needs a std::optional";
    case STRIDEWISE_ARGUMENT_INT:
      return "an int64_t, or a Number if it is a Scalar";
    case STRIDEWISE_ARGUMENT_BOOL:
      return "a bool, or a Number if it is a Scalar";
    case STRIDEWISE_ARGUMENT_DOUBLE:
      return "a double, or a Number if it is a Scalar";
    case STRIDEWISE_ARGUMENT_INTS:
      return "Ints";
    case STRIDEWISE_ARGUMENT_TENSOR:
      return "a tensor of dtype " + std::to_string(given.tensors->dtype);
    case STRIDEWISE_ARGUMENT_TENSORS:
      return "a std::vector of tensors";
    case STRIDEWISE_ARGUMENT_DOUBLES:
      return "Doubles";
    case STRIDEWISE_ARGUMENT_STRING:
      return "a std::string_view";
  }
  return "of a kind that this header does not know";
}

// Deals a call's arguments and outs to a function's parameters, each in their order.
class Dealer {
 public:
  explicit Dealer(StridewiseCall& call) : call_(call) {}

  // Why the next parameter cannot be a T, or "".
  template <class T>
  std::string objection() {
    ++parameter_;
    if constexpr (!std::is_same_v<T, StridewiseCall>) {
      const StridewiseArgument given = next<T>();
      if (!Parameter<T>::fits(given)) {
        return "parameter " + std::to_string(parameter_) + " cannot take '" + given.name +
               "', which is " + type_for(given);
      }
    }
    return "";
  }

  template <class T>
  decltype(auto) take() {
    if constexpr (std::is_same_v<T, StridewiseCall>) {
      return call_;
    } else {
      return T(Parameter<T>::read(next<T>()));
    }
  }

 private:
  template <class T>
  StridewiseArgument next() {
    if (!kIsOutput<T>) return call_.arguments[arguments_++];
    StridewiseArgument out{};
    out.kind = call_.out_is_list ? STRIDEWISE_ARGUMENT_TENSORS : STRIDEWISE_ARGUMENT_TENSOR;
    out.name = "out";
    out.count = call_.out_count;
    out.tensors = call_.outs + outs_++;
    return out;
  }

  StridewiseCall& call_;
  size_t parameter_ = 0;
  size_t arguments_ = 0;
  size_t outs_ = 0;
};

// Why a function with so many parameters of each sort cannot take the call, or "".
inline std::string count_objection(const StridewiseCall& call, Style style, size_t arguments,
                                   size_t outs) {
  const size_t wanted_outs = call.out_is_list ? 1 : call.out_count;
  if (arguments != call.argument_count) {
    std::string names;
    for (size_t i = 0; i < call.argument_count; ++i) {
      names.append(i == 0 ? "" : ", ").append(call.arguments[i].name);
    }
    return "it must take " + std::to_string(call.argument_count) + " arguments (" + names +
           "), not " + std::to_string(arguments);
  }
  if (wanted_outs == 0 && style != Style::InPlace) return "it must take an InPlace, and no Output";
  if (wanted_outs > 0 && style == Style::InPlace) return "the operator does not work in place";
  if (style == Style::WritesOuts && outs != wanted_outs) {
    return "it must take " + std::to_string(wanted_outs) + " Output, not " + std::to_string(outs);
  }
  return "";
}

inline Answer mismatch(const StridewiseCall& call, const std::string& why) {
  return unsupported(std::string("the adapter's function does not match ") + call.op + ": " + why);
}

// Why an accepted call's results are not what the operator gives, or "". How many a list has is
// for the suite to judge.
inline std::string results_objection(const StridewiseCall& call, Style style,
                                     const Answer& answer) {
  const bool returns = style == Style::ReturnsResults;
  const size_t wanted = returns ? call.out_count : 0;
  if (answer.results.size() != wanted && !(returns && call.out_is_list)) {
    return "it must return " + std::to_string(wanted) + " Returned, not " +
           std::to_string(answer.results.size());
  }
  for (const Returned& result : answer.results) {
    if (!result.has_all_strides()) return "a Returned needs a stride for each size, or none";
  }
  return "";
}

// std::function and std::apply would put ten frames of their own into each finding's stack.
struct BoxedFunction {
  Style style;
  std::shared_ptr<void> function;
  Answer (*unpack_and_call)(void* function, StridewiseCall& call);
};

template <class Function, class Return, class... Parameters, size_t... kPositions>
BoxedFunction box(Function function, std::index_sequence<kPositions...> /*positions*/) {
  constexpr size_t kOuts = (size_t{0} + ... + kIsOutput<Parameters>);
  constexpr size_t kCalls = (size_t{0} + ... + std::is_same_v<Parameters, StridewiseCall>);
  constexpr bool kInPlace = (... || kIsInPlace<Parameters>);
  static_assert(!kInPlace || kOuts == 0, "a function takes an InPlace or an Output, not both");
  static_assert(
      std::is_void_v<Return> ? kInPlace || kOuts > 0 : std::is_convertible_v<Return, Answer>,
      "an operator's function returns a Returned, a std::vector of them or an Answer; "
      "or nothing, if it takes an Output or an InPlace");
  constexpr Style kStyle = kInPlace    ? Style::InPlace
                           : kOuts > 0 ? Style::WritesOuts
                                       : Style::ReturnsResults;

  const auto unpack_and_call = [](void* kept, StridewiseCall& call) -> Answer {
    std::string why = count_objection(call, kStyle, sizeof...(Parameters) - kOuts - kCalls, kOuts);
    Dealer checker(call);
    const bool matches = (why.empty() && ... && (why = checker.objection<Parameters>()).empty());
    if (!matches) return mismatch(call, why);

    // Braces take the parameters from left to right.
    Dealer dealer(call);
    std::tuple<decltype(dealer.take<Parameters>())...> values{dealer.take<Parameters>()...};
    Function& typed = *static_cast<Function*>(kept);
    if constexpr (std::is_void_v<Return>) {
      typed(std::get<kPositions>(values)...);
      return accepted();
    } else {
      Answer answer = typed(std::get<kPositions>(values)...);
      if (answer.kind == STRIDEWISE_ACCEPTED) why = results_objection(call, kStyle, answer);
      if (!why.empty()) return mismatch(call, why);
      return answer;
    }
  };
  return {kStyle, std::make_shared<Function>(std::move(function)), unpack_and_call};
}

// The second parameter only carries the function's signature.
template <class Function, class Return, class... Parameters>
BoxedFunction box(Function function, const std::function<Return(Parameters...)>* /*signature*/) {
  return box<Function, Return, std::decay_t<Parameters>...>(
      std::move(function), std::index_sequence_for<Parameters...>());
}

}  // namespace stridewise::typed::detail
