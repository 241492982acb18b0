// What may be asked of a target, and what it may refuse.
#pragma once

#include "oracles/draw/draw.h"
#include "oracles/spec/expectation.h"
#include "oracles/spec/predicate.h"
#include "oracles/target/declaration.h"

namespace stridewise::suite {

// Why a case may be no fair test of a target.
inline constexpr std::array<std::string_view, 5> kObjections{
    "the target does not declare the operator",
    "the target does not promise STRIDEWISE_CHECKS_MALFORMED",
    "the target does not promise STRIDEWISE_CHECKS_OVERLAP",
    "the target does not promise STRIDEWISE_TAKES_MISALIGNED",
    "the target declares STRIDEWISE_WIDE_SIZES"};

class Contract {
 public:
  // Throws TargetError for an unknown operator or a restriction that cannot be read.
  explicit Contract(Declaration declaration);
  Contract(const Contract&) = delete;  // its draw options point back to it
  Contract& operator=(const Contract&) = delete;

  void add_restriction(Restriction restriction) { restrictions_.push_back(std::move(restriction)); }

  const Declaration& declaration() const { return declaration_; }
  const DrawOptions& draw_options() const { return draw_options_; }

  // The operators that it declares, in the order of the table of specs.
  const std::vector<const Spec*>& specs() const { return specs_; }
  bool supports(const Spec& spec) const { return contains(specs_, &spec); }

  // Whether it made all of these promises of target.h.
  bool promises(uint32_t flags) const { return (declaration_.promises & flags) == flags; }

  // Whether calls that break `rule` are a fair test of it.
  bool is_held_to(std::string_view rule) const;

  // One of kObjections, or "" if the call is a fair test of it.
  std::string_view objection(const Case& call, const Expectation& expectation) const;

  // Whether a restriction permits it to refuse this valid call.
  bool may_refuse(const Case& call) const;

  // Whether it may accept this invalid call, and give the right result.
  bool may_accept(const Expectation& expectation) const;

 private:
  Declaration declaration_;
  std::vector<const Spec*> specs_;
  std::vector<Restriction> restrictions_;
  DrawOptions draw_options_;
};

}  // namespace stridewise::suite
