#include "ci/command/gate/titles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "oracles/judge/wrong_number.h"

namespace stridewise::suite {
namespace {

struct Words {
  std::string_view in_id;
  std::string_view in_title;  // unless the failure has an effect of its own
};

// By Kind.
constexpr std::array<Words, kKindNames.size()> kWords{{
    {"wrong values", "gives wrong values"},
    {"imprecise", "is imprecise"},
    {"wrong shape", "gives wrong sizes or strides"},
    {"accepts an invalid call", "accepts"},
    {"refuses a valid call", "refuses a valid call"},
    {"side effect", "has a side effect"},
    {"stray memory access", "accesses memory out of bounds"},
    {"undefined behavior", "has undefined behavior"},
    {"crash", "crashes"},
    {"does not finish", "hangs"},
}};

const Words& words_for(Kind kind) { return kWords[static_cast<size_t>(kind)]; }

std::string when(Traits traits, const Spec& spec) {
  return traits.none() ? "" : " when " + traits.describe(spec);
}

constexpr size_t kMostNamed = 4;

// "a, b and c", or else such as "7 dtypes".
std::string listed(const std::vector<std::string>& names, std::string_view plural) {
  if (names.size() > kMostNamed) return concat(names.size(), " ", plural);
  if (names.size() == 1) return names.front();
  return fmt::format("{} and {}", fmt::join(std::span(names).first(names.size() - 1), ", "),
                     names.back());
}

// `declaration` is that of the variant that failed, of so many.
std::string where(const Extent& extent, const Declaration& declaration, size_t variants) {
  DtypeSet declared;
  for (const DtypeFacts& each : kDtypes) {
    if (declaration.dtypes == 0 || (declaration.dtypes >> static_cast<int>(each.dtype)) % 2 == 1)
      declared.add(each.dtype);
  }
  const auto is_some = [&](DtypeSet set) { return !set.list().empty() && !set.includes(declared); };
  std::string text;
  if (is_some(extent.dtypes)) text += ", in " + listed(extent.dtypes.names(), "dtypes");
  if (is_some(extent.mixed_with))
    text += (text.empty() ? ", with " : " with ") + listed(extent.mixed_with.names(), "dtypes");
  if (!extent.variants.empty() && extent.variants.size() < variants) {
    const size_t count = extent.variants.size();
    text += concat(", in ",
                   count == 1            ? "variant "
                   : count <= kMostNamed ? "variants "
                                         : "",
                   listed(extent.variants, "variants"));
  }
  return text;
}

}  // namespace

std::string flaky_id(const Spec& spec, Kind kind) {
  return concat(spec.schema.name, ": flaky ", kind_name(kind));
}

std::string id_of(const SymptomTable::Record& record) {
  const Profile& profile = record.identity.profile();
  const Spec& spec = *profile.spec;
  const Failure& failure = record.symptom.failure;
  if (record.flaky) return flaky_id(spec, failure.kind);
  if (!record.recurs_alone()) return concat(spec.schema.name, ": fails after earlier calls");
  if (profile.traits.has(Trait::Extreme))
    return concat(spec.schema.name, ": mishandles extreme integers");
  // Whether an error passes the bound is too much a matter of chance for traits to tell bugs apart.
  if (failure.family == Kind::Imprecise)
    return concat(spec.schema.name, ": imprecise", about_numbers(failure));
  if (!profile.is_valid())
    return concat(spec.schema.name, ": mishandles a call that breaks ", profile.rule);
  return concat(spec.schema.name, ": ", words_for(failure.family).in_id,
                broadly_about_numbers(failure), when(profile.traits, spec));
}

std::string title_of(const SymptomTable::Record& record, const Declaration& declaration) {
  const Profile& profile = record.identity.profile();
  const Failure& failure = record.symptom.failure;
  std::string title =
      concat(profile.spec->schema.name, ": ", record.flaky ? "now and then " : "",
             failure.effect.empty() ? words_for(failure.kind).in_title : failure.effect,
             failure.effect.empty() ? about_numbers(failure) : "");
  if (failure.kind == Kind::AcceptedInvalid) {
    title += concat(" a call that breaks ", profile.rule);
  } else if (!profile.is_valid() && record.recurs_alone()) {
    title += concat(" on a call that breaks ", profile.rule);
  }
  if (record.flaky) return title;
  if (!record.recurs_alone()) return title + " after earlier calls";
  if (record.symptom.is_partial) return title + when(profile.telling_traits(), *profile.spec);
  // Where the fault is to let dtypes mix, a title would not be clearer for naming them.
  Extent extent = record.symptom.extent;
  if (!profile.is_valid() && !extent.mixed_with.empty()) extent.dtypes = extent.mixed_with = {};
  return title + when(profile.telling_traits(), *profile.spec) +
         (extent.max_rank == profile.rank && profile.rank < kMaxRank
              ? concat(", at rank ", profile.rank)
              : "") +
         where(extent, declaration.parts.empty() ? declaration : declaration.parts[failure.variant],
               declaration.variants.size());
}

std::string cause_of(const Failure& failure) {
  const std::string& place = failure.site.place;
  if (!is_fatal(failure.kind)) return "";
  // Neither the name of a signal nor the sort of an access is part of a place.
  const bool is_telling =
      failure.family != Kind::MemoryError && !failure.effect.ends_with(failure.site.says);
  const std::string says = is_telling ? failure.site.says : "";
  return concat(place, place.empty() || says.empty() ? "" : ": ", says);
}

}  // namespace stridewise::suite
