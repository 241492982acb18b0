// Makes a target of ordinary typed functions, one for each operator. It needs C++17.
//
//   const StridewiseTarget* stridewise_target() {
//     return Adapter("mine").op("flip", [](Input self, Ints dims, Output out) { ... }).declare();
//   }
#pragma once

#include "adapter/unpack.h"

#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>

namespace stridewise::typed {

// Gathers a declaration. Each setter is the field of StridewiseTarget of the same name.
class Adapter {
 public:
  explicit Adapter(std::string name) { target_.name = keep(std::move(name)); }
  Adapter(const Adapter&) = delete;  // the declaration points into it
  Adapter(Adapter&&) = default;

  // `function` takes all the operator's arguments in their order, and then its outs, unless it
  // returns its result or works in place. A parameter of type StridewiseCall& gets the call itself.
  // A call that the parameters cannot take is answered as unsupported, with the reason.
  template <class Function>
  Adapter& op(const std::string& name, Function function) {
    const decltype(std::function(function))* signature = nullptr;
    if (!functions_.emplace(name, detail::box(std::move(function), signature)).second) {
      give_up("it has two functions for " + name);
    }
    operators_.push_back(keep(name));
    return *this;
  }

  // STRIDEWISE_RETURNS_RESULTS need not be given: it follows from the functions.
  Adapter& promises(uint32_t flags) {
    target_.promises |= flags;
    return *this;
  }

  Adapter& dtypes(std::initializer_list<int32_t> codes) {
    for (const int32_t code : codes) target_.dtypes |= uint64_t{1} << code;
    return *this;
  }

  Adapter& dim_orders(StridewiseDimOrders orders) {
    target_.dim_orders = orders;
    return *this;
  }

  Adapter& max_rank(size_t rank) {
    target_.max_rank = rank;
    return *this;
  }

  Adapter& restriction(std::string operators, std::string when, std::string reason) {
    restrictions_.push_back(
        {keep(std::move(operators)), keep(std::move(when)), keep(std::move(reason))});
    return *this;
  }

  Adapter& leniency(std::string operators, std::string allows, std::string reason) {
    leniencies_.push_back(
        {keep(std::move(operators)), keep(std::move(allows)), keep(std::move(reason))});
    return *this;
  }

  Adapter& read_padding_bytes(size_t bytes) {
    target_.read_padding_bytes = bytes;
    return *this;
  }

  Adapter& variant(std::string name, const std::vector<std::string>& paths = {}) {
    std::vector<const char*>& kept = paths_.emplace_back();
    for (const std::string& path : paths) kept.push_back(keep(path));
    kept.push_back(nullptr);
    variants_.push_back({keep(std::move(name)), kept.data()});
    return *this;
  }

  Adapter& sizes_of_interest(Extents sizes) {
    sizes_ = std::move(sizes.entries);
    return *this;
  }

#ifdef __cpp_exceptions
  // An exception of this one type is a refusal, and its what() the reason. Any other is a crash.
  template <class Exception>
  Adapter& refuses_by_throwing() {
    run_ = [](const detail::BoxedFunction& boxed, StridewiseCall& call) {
      try {
        return boxed.unpack_and_call(boxed.function.get(), call);
      } catch (const Exception& error) {
        return refused(error.what());
      }
    };
    return *this;
  }
#endif

  // What stridewise_target() returns. The first adapter that is declared serves the whole library.
  // It is hidden so that two targets in one process each keep their own.
  __attribute__((visibility("hidden"))) const StridewiseTarget* declare() {
    static Adapter* declared = nullptr;
    if (declared == nullptr) {
      declared = new Adapter(std::move(*this));
      declared->finish([](StridewiseCall* call) { return declared->answer(*call); });
    }
    return &declared->target_;
  }

 private:
  // The command shows what a target printed before it ended.
  [[noreturn]] static void give_up(const std::string& why) {
    std::fprintf(stderr, "the adapter is wrong: %s\n", why.c_str());
    std::abort();
  }

  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

  void finish(StridewiseAnswer (*call)(StridewiseCall*)) {
    for (const auto& entry : functions_) {
      if (entry.second.style == detail::Style::ReturnsResults) promises(STRIDEWISE_RETURNS_RESULTS);
    }
    for (const auto& [name, function] : functions_) {
      if (function.style == detail::Style::WritesOuts &&
          (target_.promises & STRIDEWISE_RETURNS_RESULTS) != 0) {
        give_up(name + " takes an Output in a target that returns its results; make two targets");
      }
    }
    operators_.push_back(nullptr);
    restrictions_.emplace_back();
    leniencies_.emplace_back();
    variants_.emplace_back();
    sizes_.push_back(0);
    target_.version = STRIDEWISE_TARGET_VERSION;
    target_.call = call;
    target_.operators = operators_.data();
    target_.restrictions = restrictions_.data();
    target_.leniencies = leniencies_.data();
    target_.variants = variants_.data();
    target_.sizes_of_interest = sizes_.data();
  }

  StridewiseAnswer answer(StridewiseCall& call) const {
    const auto found = functions_.find(std::string_view(call.op));
    if (found == functions_.end()) return STRIDEWISE_UNSUPPORTED;
    Answer given = run_(found->second, call);
    for (Returned& result : given.results) result.hand_to(call);
    if (given.kind != STRIDEWISE_ACCEPTED) stridewise_refuse(&call, given.message.c_str());
    return given.kind;
  }

  StridewiseTarget target_{};
  std::map<std::string, detail::BoxedFunction, std::less<>> functions_;
  Answer (*run_)(const detail::BoxedFunction&,
                 StridewiseCall&) = [](const detail::BoxedFunction& boxed, StridewiseCall& call) {
    return boxed.unpack_and_call(boxed.function.get(), call);
  };

  // What target_ points to.
  std::list<std::string> texts_;
  std::list<std::vector<const char*>> paths_;
  std::vector<const char*> operators_;
  std::vector<StridewiseRestriction> restrictions_;
  std::vector<StridewiseLeniency> leniencies_;
  std::vector<StridewiseVariant> variants_;
  std::vector<int64_t> sizes_;
};

}  // namespace stridewise::typed
