#include "ci/gate/triage.h"

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr int kConfirmAttempts = 2;

// A case that is only large may need its size, and would shrink for a long time to little effect.
constexpr Seconds kLongestShrink{20};

Finding finding_from(std::string id, FailingCase symptom, const Sighting& sighting) {
  return {.id = std::move(id),
          .symptoms = {std::move(symptom)},
          .stage = sighting.stage,
          .origin = sighting.origin,
          .first_seen_seconds = sighting.seconds};
}

}  // namespace

std::string flaky_id(const Spec& spec, Kind kind) {
  return concat(spec.name, ": flaky ", kind_name(kind));
}

std::optional<Failure> Triage::run_fresh(const Case& call, std::optional<size_t> variant) {
  prober_.refresh();
  return prober_.probe(call, variant, options_.timeout_seconds);
}

std::optional<FailingCase> Triage::confirmed(const FailingCase& seen) {
  for (int attempt = 0; attempt < kConfirmAttempts; ++attempt) {
    if (auto failure = run_fresh(seen.call, seen.failure.variant)) {
      return FailingCase{seen.call, std::move(*failure)};
    }
  }
  return std::nullopt;
}

FailingCase Triage::shrunk(const FailingCase& start, double timeout_seconds, bool keep_kind) {
  const auto deadline = Clock::now() + kLongestShrink;
  return shrink(
      start,
      [&](const Case& call) { return prober_.probe(call, start.failure.variant, timeout_seconds); },
      {keep_kind, [&] { return was_interrupted() || Clock::now() > deadline; }});
}

std::optional<size_t> Triage::owner_of(const FailingCase& minimal) const {
  if (const auto number = ledger_.with_id(Identity(minimal).title())) return number;
  return ledger_.explaining(Profile::of(minimal.call), minimal.failure);
}

size_t Triage::file(const FailingCase& seen, const Sighting& sighting) {
  const double full = options_.timeout_seconds;
  const double quick =
      seen.failure.family == Kind::Timeout ? std::min(full, kShortTimeoutSeconds) : full;
  if (const auto number = ledger_.explaining(Profile::of(seen.call), seen.failure)) {
    if (!ledger_.lists_symptom(*number, seen.failure)) {
      const FailingCase symptom = shrunk(seen, quick, true);
      ledger_.add_symptom(*number, confirmed(symptom).value_or(seen));
    }
    return *number;
  }

  // A hang is shrunk against a short limit first, and only the result waits out the full one.
  if (quick < full) {
    const FailingCase minimal = shrunk(seen, quick, false);
    if (const auto number = owner_of(minimal);
        number && ledger_.may_hang(Profile::of(minimal.call))) {
      return *number;
    }
    if (auto sure = confirmed(minimal)) return file_confirmed(std::move(*sure), sighting);
  }

  const std::optional<FailingCase> again = confirmed(seen);
  if (!again)
    return was_interrupted() ? file_confirmed(seen, sighting) : file_flaky(seen, sighting);
  const FailingCase minimal = shrunk(*again, full, false);
  if (const auto number = owner_of(minimal);
      number && ledger_.lists_symptom(*number, minimal.failure)) {
    return *number;
  }
  if (auto sure = confirmed(minimal)) return file_confirmed(std::move(*sure), sighting);
  return was_interrupted() ? file_confirmed(minimal, sighting) : file_flaky(*again, sighting);
}

size_t Triage::file_confirmed(FailingCase minimal, const Sighting& sighting) {
  if (const auto number = owner_of(minimal)) {
    ledger_.add_symptom(*number, std::move(minimal));
    return *number;
  }
  std::string id = Identity(minimal).title();
  return ledger_.add(finding_from(std::move(id), std::move(minimal), sighting), false);
}

size_t Triage::file_minimal(FailingCase minimal, const Sighting& sighting) {
  std::string id = Identity(minimal).title();
  if (const auto number = ledger_.with_id(id)) return *number;
  return ledger_.add(finding_from(std::move(id), std::move(minimal), sighting), true);
}

size_t Triage::file_flaky(const FailingCase& seen, const Sighting& sighting) {
  const std::string id = flaky_id(*seen.call.spec, seen.failure.kind);
  if (const auto number = ledger_.with_id(id)) return *number;
  Finding finding = finding_from(id, seen, sighting);
  finding.flaky = true;
  return ledger_.add(std::move(finding), false);
}

}  // namespace stridewise::suite
