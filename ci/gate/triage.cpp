#include "ci/gate/triage.h"

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr int kConfirmAttempts = 2;

// A case that is only large may need its size, and would shrink for a long time to little effect.
constexpr Seconds kLongestShrink{120};

Finding finding_from(std::string id, FailingCase symptom, const Sighting& sighting) {
  return {.id = std::move(id),
          .symptoms = {{std::move(symptom)}},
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
  if (const auto number = ledger_.explaining(Profile::of(seen.call), seen.failure)) {
    return file_symptom(*number, seen, sighting);
  }
  if (seen.failure.family == Kind::Timeout) {
    if (const auto number = file_hang(seen, sighting)) return *number;
  }

  const std::optional<FailingCase> again = confirmed(seen);
  if (!again) {
    return was_interrupted() ? file_confirmed(seen, sighting) : file_flaky(seen, sighting);
  }
  const FailingCase minimal = shrunk(*again, options_.timeout_seconds, false);
  if (const auto number = owner_of(minimal);
      number && ledger_.lists_symptom(*number, minimal.failure)) {
    return *number;
  }
  if (auto sure = confirmed(minimal)) return file_confirmed(std::move(*sure), sighting);
  return was_interrupted() ? file_confirmed(minimal, sighting) : file_flaky(*again, sighting);
}

double Triage::quick_limit(const Failure& failure) const {
  const double full = options_.timeout_seconds;
  return failure.family == Kind::Timeout ? std::min(full, kShortTimeoutSeconds) : full;
}

size_t Triage::file_symptom(size_t number, const FailingCase& seen, const Sighting& sighting) {
  if (ledger_.lists_symptom(number, seen.failure)) return number;
  const FailingCase minimal = shrunk(seen, quick_limit(seen.failure), true);
  const FailingCase symptom = confirmed(minimal).value_or(seen);
  // If it fails without what the finding needs, such as a huge integer, it is another bug.
  if (symptom.call != seen.call &&
      ledger_.explaining(Profile::of(symptom.call), symptom.failure) != number) {
    return file(symptom, sighting);
  }
  ledger_.add_symptom(number, symptom);
  return number;
}

// A hang is shrunk against a short limit, and only the result waits out the full one.
std::optional<size_t> Triage::file_hang(const FailingCase& seen, const Sighting& sighting) {
  const FailingCase minimal = shrunk(seen, quick_limit(seen.failure), false);
  const std::optional<size_t> owner = owner_of(minimal);
  if (owner && ledger_.may_hang(Profile::of(minimal.call))) return owner;
  if (auto sure = confirmed(minimal)) return file_confirmed(std::move(*sure), sighting);

  // The call is slow rather than stuck. One that passes the limit only now and then is not flaky.
  if (Identity(seen).title() != Identity(minimal).title()) return std::nullopt;
  prober_.refresh();
  const auto again = prober_.probe(seen.call, seen.failure.variant, options_.timeout_seconds / 2);
  if (!again || again->family != Kind::Timeout) return std::nullopt;
  return file_confirmed(seen, sighting);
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
