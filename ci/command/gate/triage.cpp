#include "ci/command/gate/triage.h"

#include "oracles/shrink/measure.h"

namespace stridewise::suite {
namespace {

constexpr int kConfirmAttempts = 2;

// A failure may shrink into another bug, which then does not cover it. It is shrunk again past
// that.
constexpr int kMostShrinks = 4;

// A case that is only large may need its size, and would shrink for a long time to little effect.
constexpr Seconds kLongestShrink{120};

}  // namespace

// A hang is sought against a short limit, and only the result waits out the full one.
TimeLimit Triage::limit_to_find(const Failure& failure) const {
  return failure.kind == Kind::Timeout ? TimeLimit::quick(options_) : TimeLimit::full(options_);
}

RunResult Triage::probe(const Case& call, size_t variant, TimeLimit limit) {
  return runner_.run(call, variant,
                     symptoms_.may_hang(Profile::of(call)) ? TimeLimit::quick(options_) : limit);
}

std::optional<FailingCase> Triage::confirmed(const FailingCase& seen) {
  for (int attempt = 0; attempt < kConfirmAttempts; ++attempt) {
    const TimeLimit limit = seen.failure.kind == Kind::Timeout ? TimeLimit::full(options_)
                                                               : TimeLimit::patient(options_);
    const RunResult result = runner_.run_afresh(seen.call, seen.failure.variant, limit);
    if (result.failures.empty()) continue;
    return FailingCase{seen.call, result.like(seen.failure).value_or(result.failures.front())};
  }
  return std::nullopt;
}

// A failure that no symptom covers must not shrink into one that does, or a known bug would hide
// it. An invalid call may: if a valid one dies at the same place, that is where the bug is.
FailingCase Triage::shrunk(const FailingCase& start, TimeLimit limit) {
  const auto deadline = Clock::now() + kLongestShrink;
  const Profile first = Profile::of(start.call);
  const bool starts_covered = symptoms_.covering(first, start.failure).has_value();
  bool is_owned = false;
  const auto probe_alike = [&](const Case& call) -> std::optional<Failure> {
    const Profile profile = Profile::of(call);
    const bool may_be_covered = starts_covered || profile.rule != first.rule;
    if (!may_be_covered && symptoms_.covering(profile, start.failure)) return std::nullopt;
    const RunResult result = probe(call, start.failure.variant, limit);
    if (result.failures.empty()) return std::nullopt;
    const std::optional<Failure> alike = result.like(start.failure);
    is_owned = alike && may_be_covered && symptoms_.owner_of(profile, *alike);
    return alike.value_or(result.failures.front());
  };
  return shrink(start, probe_alike,
                [&] { return is_owned || was_interrupted() || Clock::now() > deadline; });
}

Extent Triage::measure(const FailingCase& minimal) {
  return measure_extent(minimal, symptoms_.variant_names(), [&](const Case& call, size_t variant) {
    return probe(call, variant, limit_to_find(minimal.failure)).like(minimal.failure).has_value();
  });
}

// Gives nothing if neither the shrunk case nor the case itself fails in a fresh process.
std::optional<size_t> Triage::file_confirmed(const FailingCase& failing,
                                             const Occurrence& occurrence) {
  const auto owner_of = [&](const FailingCase& minimal) {
    return symptoms_.owner_of(Profile::of(minimal.call), minimal.failure);
  };
  const FailingCase minimal = shrunk(failing, limit_to_find(failing.failure));
  if (const auto owner = owner_of(minimal)) return owner;
  std::optional<FailingCase> sure = confirmed(minimal);
  if (!sure && failing.failure.kind == Kind::Timeout) {
    // The call is slow rather than stuck. One that passes the limit only now and then is not flaky.
    const TimeLimit half{options_.timeout_seconds / 2};
    if (runner_.run_afresh(failing.call, failing.failure.variant, half).like(failing.failure))
      sure = failing;
  }
  if (!sure && was_interrupted()) sure = minimal;
  if (!sure && minimal.call != failing.call) sure = confirmed(failing);
  if (!sure) return std::nullopt;
  if (const auto owner = owner_of(*sure)) return owner;
  const size_t number = symptoms_.add(*sure, measure(*sure), occurrence);
  if (sweeps_) unswept_.push_back(number);
  return number;
}

// A bug may fail in combinations of dtype and variant that its extent leaves out, and in other ways
// on calls nearby. Filing those now keeps them from being new on whichever seed first draws one.
void Triage::sweep(const FailingCase& minimal, const Occurrence& occurrence) {
  const auto try_call = [&](const Case& call, size_t variant, bool even_if_covered) {
    const Profile profile = Profile::of(call);
    Failure alike = minimal.failure;
    alike.variant = variant;
    if (!even_if_covered && symptoms_.attribute(profile, alike)) return;
    for (const Failure& failure : probe(call, variant, limit_to_find(alike)).failures) {
      // Only a stage has the patience to tell a first hang from a slow start.
      const bool is_trusted = failure.kind != Kind::Timeout || alike.kind == Kind::Timeout ||
                              profile.traits.has(Trait::Extreme);
      if (is_trusted && !symptoms_.attribute(profile, failure))
        file_one({call, failure}, occurrence);
    }
  };
  for (const Case& call : in_every_dtype(minimal.call)) {
    for (size_t variant = 0; variant < symptoms_.variant_names().size(); ++variant) {
      if (variant == only_variant_.value_or(variant)) try_call(call, variant, false);
    }
  }
  for (const Case& call : neighbours_of(minimal.call, runner_.contract().draw_options()))
    try_call(call, minimal.failure.variant, !minimal.failure.costly);
}

std::optional<size_t> Triage::file_one(const FailingCase& seen, const Occurrence& occurrence) {
  const std::optional<FailingCase> failing =
      seen.failure.kind == Kind::Timeout || was_interrupted() ? seen : confirmed(seen);
  std::optional<size_t> number;
  for (int round = 0; failing && round < kMostShrinks; ++round) {
    const Profile profile = Profile::of(failing->call);
    const auto attribution = symptoms_.attribute(profile, failing->failure);
    if (attribution && !attribution->sort) {
      number = attribution->number;
      break;
    }
    const size_t records_before = symptoms_.records().size();
    const std::optional<size_t> filed = file_confirmed(*failing, occurrence);
    if (filed) number = filed;
    if (!filed || symptoms_.records().size() == records_before ||
        symptoms_.covering(profile, failing->failure) ||
        symptoms_.records()[*filed].identity.profile().rule != profile.rule) {
      break;
    }
  }
  if (number) symptoms_.add_lookalike(*number, seen);
  return number;
}

size_t Triage::file(const FailingCase& seen, const Occurrence& occurrence) {
  std::optional<size_t> number = file_one(seen, occurrence);
  if (!number) {
    number = symptoms_.add_flaky(seen, occurrence);
    symptoms_.add_lookalike(*number, seen);
  }
  sweep_all(occurrence);
  return *number;
}

void Triage::sweep_all(const Occurrence& occurrence) {
  for (; !unswept_.empty() && !was_interrupted(); unswept_.pop_front()) {
    const FailingCase minimal = symptoms_.records()[unswept_.front()].symptom;
    sweep(minimal, occurrence);
  }
}

}  // namespace stridewise::suite
