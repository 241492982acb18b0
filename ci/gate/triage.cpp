#include "ci/gate/triage.h"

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

ProbeResult Triage::probe(const Case& call, size_t variant, TimeLimit limit) {
  return prober_.probe(call, variant,
                       ledger_.may_hang(Profile::of(call)) ? TimeLimit::quick(options_) : limit);
}

std::optional<FailingCase> Triage::confirmed(const FailingCase& seen) {
  for (int attempt = 0; attempt < kConfirmAttempts; ++attempt) {
    const TimeLimit limit = seen.failure.kind == Kind::Timeout ? TimeLimit::full(options_)
                                                               : TimeLimit::patient(options_);
    const ProbeResult result = prober_.probe_afresh(seen.call, seen.failure.variant, limit);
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
  const bool starts_covered = ledger_.covering(first, start.failure).has_value();
  bool is_owned = false;
  const auto probe_alike = [&](const Case& call) -> std::optional<Failure> {
    const Profile profile = Profile::of(call);
    const bool may_be_covered = starts_covered || profile.rule != first.rule;
    if (!may_be_covered && ledger_.covering(profile, start.failure)) return std::nullopt;
    const ProbeResult result = probe(call, start.failure.variant, limit);
    if (result.failures.empty()) return std::nullopt;
    const std::optional<Failure> alike = result.like(start.failure);
    is_owned = alike && may_be_covered && ledger_.owner_of(profile, *alike);
    return alike.value_or(result.failures.front());
  };
  return shrink(start, probe_alike,
                [&] { return is_owned || was_interrupted() || Clock::now() > deadline; });
}

Extent Triage::measure(const FailingCase& minimal) {
  return measure_extent(minimal, ledger_.variant_names(), [&](const Case& call, size_t variant) {
    return probe(call, variant, limit_to_find(minimal.failure)).like(minimal.failure).has_value();
  });
}

// Gives nothing if neither the shrunk case nor the case itself fails in a fresh process.
std::optional<size_t> Triage::file_confirmed(const FailingCase& failing, const Sighting& sighting) {
  const auto owner_of = [&](const FailingCase& minimal) {
    return ledger_.owner_of(Profile::of(minimal.call), minimal.failure);
  };
  const FailingCase minimal = shrunk(failing, limit_to_find(failing.failure));
  if (const auto owner = owner_of(minimal)) return owner;
  std::optional<FailingCase> sure = confirmed(minimal);
  if (!sure && failing.failure.kind == Kind::Timeout) {
    // The call is slow rather than stuck. One that passes the limit only now and then is not flaky.
    const TimeLimit half{options_.timeout_seconds / 2};
    if (prober_.probe_afresh(failing.call, failing.failure.variant, half).like(failing.failure))
      sure = failing;
  }
  if (!sure && was_interrupted()) sure = minimal;
  if (!sure && minimal.call != failing.call) sure = confirmed(failing);
  if (!sure) return std::nullopt;
  if (const auto owner = owner_of(*sure)) return owner;
  const size_t number = ledger_.add(*sure, measure(*sure), sighting);
  if (sweeps_) unswept_.push_back(number);
  return number;
}

// A bug may fail in combinations of dtype and variant that its extent leaves out, and in other ways
// on calls nearby. Filing those now keeps them from being new on whichever seed first draws one.
void Triage::sweep(const FailingCase& minimal, const Sighting& sighting) {
  const auto try_call = [&](const Case& call, size_t variant, bool even_if_covered) {
    const Profile profile = Profile::of(call);
    Failure alike = minimal.failure;
    alike.variant = variant;
    if (!even_if_covered && ledger_.attribute(profile, alike)) return;
    for (const Failure& failure : probe(call, variant, limit_to_find(alike)).failures) {
      // Only a stage has the patience to tell a first hang from a slow start.
      const bool is_trusted = failure.kind != Kind::Timeout || alike.kind == Kind::Timeout ||
                              profile.traits.has(Trait::Extreme);
      if (is_trusted && !ledger_.attribute(profile, failure)) file_one({call, failure}, sighting);
    }
  };
  for (const Case& call : in_every_dtype(minimal.call)) {
    for (size_t variant = 0; variant < ledger_.variant_names().size(); ++variant) {
      if (variant == only_variant_.value_or(variant)) try_call(call, variant, false);
    }
  }
  for (const Case& call : neighbours_of(minimal.call, prober_.contract().draw_options()))
    try_call(call, minimal.failure.variant, !minimal.failure.costly);
}

std::optional<size_t> Triage::file_one(const FailingCase& seen, const Sighting& sighting) {
  const std::optional<FailingCase> failing =
      seen.failure.kind == Kind::Timeout || was_interrupted() ? seen : confirmed(seen);
  std::optional<size_t> number;
  for (int round = 0; failing && round < kMostShrinks; ++round) {
    const Profile profile = Profile::of(failing->call);
    const auto attribution = ledger_.attribute(profile, failing->failure);
    if (attribution && !attribution->sort) {
      number = attribution->number;
      break;
    }
    const size_t records_before = ledger_.records().size();
    const std::optional<size_t> filed = file_confirmed(*failing, sighting);
    if (filed) number = filed;
    if (!filed || ledger_.records().size() == records_before ||
        ledger_.covering(profile, failing->failure) ||
        ledger_.records()[*filed].identity.profile().rule != profile.rule) {
      break;
    }
  }
  if (number) ledger_.add_lookalike(*number, seen);
  return number;
}

size_t Triage::file(const FailingCase& seen, const Sighting& sighting) {
  std::optional<size_t> number = file_one(seen, sighting);
  if (!number) {
    number = ledger_.add_flaky(seen, sighting);
    ledger_.add_lookalike(*number, seen);
  }
  sweep_all(sighting);
  return *number;
}

void Triage::sweep_all(const Sighting& sighting) {
  for (; !unswept_.empty() && !was_interrupted(); unswept_.pop_front()) {
    const FailingCase minimal = ledger_.records()[unswept_.front()].symptom;
    sweep(minimal, sighting);
  }
}

}  // namespace stridewise::suite
