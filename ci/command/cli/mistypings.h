// Names a verb or a flag that does not exist, and suggests the one that was meant.
#pragma once

#include <CLI/CLI.hpp>

#include "oracles/case/integers.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {

// For use before parsing. Throws InputError.
inline void refuse_unknown_verb(const CLI::App& app, std::span<char* const> words) {
  const std::vector<const CLI::App*> verbs = app.get_subcommands({});
  if (verbs.empty() || words.empty() || words.front()[0] == '-') return;
  std::vector<std::string_view> names;
  for (const CLI::App* verb : verbs) {
    if (verb->get_name() == words.front()) return refuse_unknown_verb(*verb, words.subspan(1));
    names.emplace_back(verb->get_name());
  }
  throw InputError(concat("unknown command '", printable(words.front()), "'",
                          did_you_mean(words.front(), names)));
}

// For use after parsing has failed, since an unknown flag is often the cause of another complaint.
// Throws InputError.
inline void refuse_unknown_flag(const CLI::App& app) {
  for (const CLI::App* verb : app.get_subcommands()) refuse_unknown_flag(*verb);
  std::vector<std::string> flags;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const std::string& word : app.remaining()) {
    if (word.ends_with(".so")) throw InputError("name a target with --target " + printable(word));
    if (!word.starts_with('-') || word.find_first_not_of('-') == std::string::npos) continue;
    const std::string typed = word.substr(0, word.find('='));
    const std::string guess = did_you_mean(typed, {flags.begin(), flags.end()});
    throw InputError(concat("unknown option '", printable(typed), "'",
                            guess.empty() ? "; --help lists the options" : guess));
  }
}

}  // namespace stridewise::suite
