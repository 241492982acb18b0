#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "ci/report/formats.h"
#include "ci/report/legible.h"
#include "ci/report/wording.h"

namespace stridewise::suite {
namespace {

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = legible(value).c_str();
}

pugi::xml_node add_test_suite(pugi::xml_node root, std::string_view name) {
  pugi::xml_node suite = root.append_child("testsuite");
  set_attribute(suite, "name", name);
  return suite;
}

// GitLab groups by classname, and keeps only the first test of each name.
pugi::xml_node add_test_case(pugi::xml_node suite, std::string_view name) {
  pugi::xml_node test = suite.append_child("testcase");
  set_attribute(test, "classname", suite.attribute("name").value());
  set_attribute(test, "name", name);
  return test;
}

// Some readers show only the message, and some only the body.
pugi::xml_node add_test_outcome(pugi::xml_node test, const char* outcome, std::string_view message,
                                std::string_view body) {
  pugi::xml_node node = test.append_child(outcome);
  set_attribute(node, "message", message);
  node.text() = legible(body, true).c_str();
  return node;
}

void add_finding_test(pugi::xml_node suite, const Finding& finding,
                      const ReplayCommand& replay_command) {
  pugi::xml_node test = add_test_case(suite, finding.id);
  if (!finding.source_file.empty()) {
    set_attribute(test, "file", source_place(finding.source_file).path);
  }
  if (finding.status == Status::Fixed) return;
  const Failure& failure = finding.failure();
  const std::string details = finding_details(finding, replay_command);
  if (finding.status == Status::Known) {
    add_test_outcome(test, "skipped",
                     "known finding" + (finding.reason.empty() ? "" : ": " + finding.reason),
                     details);
    return;
  }
  const std::string log = failure.stack.empty() || failure.log.empty() ? "" : "\n\n" + failure.log;
  set_attribute(add_test_outcome(test, "failure", failure.message, details + log), "type",
                kind_name(failure.kind));
}

void add_operator_tests(pugi::xml_node root, const OperatorResult& op, const GateResult& result,
                        const ReplayCommand& replay_command) {
  pugi::xml_node suite = add_test_suite(root, op.spec->name);
  bool has_new = false;
  for (const Finding& finding : result.findings) {
    if (finding.call().spec != op.spec) continue;
    add_finding_test(suite, finding, replay_command);
    has_new |= finding.status == Status::New;
  }
  if (has_new) return;
  pugi::xml_node test = add_test_case(suite, fmt::format("{}: no new finding", op.spec->name));
  const Counts counts = op.total();
  if (counts.judged() == 0) add_test_outcome(test, "skipped", "no case was judged", "");
  test.append_child("system-out").text() =
      fmt::format("{} accepted, {} refused, {} failed in a known way", counts.accepted,
                  counts.refused, counts.failed)
          .c_str();
}

void add_test_counts(pugi::xml_node node) {
  for (const auto& [name, query] : {std::pair{"tests", ".//testcase"},
                                    {"failures", ".//failure"},
                                    {"errors", ".//error"},
                                    {"skipped", ".//skipped"}}) {
    node.append_attribute(name) = node.select_nodes(query).size();
  }
}

}  // namespace

std::string junit_report(const GateResult& result, const ReplayCommand& replay_command) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set_attribute(declaration, "version", "1.0");
  set_attribute(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("testsuites");
  set_attribute(root, "name", "stridewise " + result.target);

  pugi::xml_node run = add_test_suite(root, "stridewise");
  pugi::xml_node conclusive = add_test_case(run, "the run is conclusive");
  if (!result.gaps.empty()) {
    set_attribute(add_test_outcome(conclusive, "error", result.gaps.front(),
                                   fmt::format("{}", fmt::join(result.gaps, "\n"))),
                  "type", "inconclusive");
  }
  conclusive.append_child("system-out").text() =
      fmt::format("seed {}. {}", result.seed, verdict_reason(result)).c_str();
  for (const OperatorResult& op : result.operators) {
    add_operator_tests(root, op, result, replay_command);
  }

  // Time is measured only for the run as a whole.
  for (const pugi::xml_node node : {root, run, conclusive}) {
    set_attribute(node, "time", fmt::format("{:.3f}", result.seconds));
  }
  for (const pugi::xml_node suite : root) add_test_counts(suite);
  add_test_counts(root);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace stridewise::suite
