#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pugixml.hpp>
#include <sstream>

#include "ci/command/report/formats.h"
#include "ci/command/report/legible.h"
#include "ci/command/report/wording.h"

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

void add_finding_test(pugi::xml_node suite, const Finding& finding, const GateResult& result,
                      const ReplayCommand& replay_command) {
  const std::string title = legible(finding.title);
  const bool is_taken = !suite.find_child_by_attribute("name", title.c_str()).empty();
  pugi::xml_node test =
      add_test_case(suite, is_taken ? concat(title, " (", finding.id, ")") : title);
  if (!finding.source_file.empty()) {
    set_attribute(test, "file", source_place(finding.source_file).path);
  }
  if (finding.status == Status::Fixed) return;
  const Failure& failure = finding.failure();
  const std::string severity = severity_text(finding, result.fail_on);
  const std::string details = finding_details(finding, replay_command, result.fail_on);
  if (finding.status == Status::Known) {
    add_test_outcome(
        test, "skipped",
        concat("known finding, ", severity, finding.reason.empty() ? "" : ": ", finding.reason),
        details);
  } else if (!result.is_failed_by(finding)) {
    add_test_outcome(test, "skipped", concat("new finding, ", severity, ": ", failure.message),
                     details);
  } else {
    const bool has_log = !finding.stack.empty() && !failure.log.empty();
    set_attribute(add_test_outcome(test, "failure", concat(severity, ": ", failure.message),
                                   has_log ? concat(details, "\n\n", failure.log) : details),
                  "type", kind_name(failure.kind));
  }
}

pugi::xml_node suite_of(pugi::xml_node root, const Spec& spec) {
  const pugi::xml_node found =
      root.find_child_by_attribute("name", std::string(spec.schema.name).c_str());
  return found.empty() ? add_test_suite(root, spec.schema.name) : found;
}

void add_operator_test(pugi::xml_node suite, const OperatorResult& op, const GateResult& result) {
  const auto is_new_here = [&](const Finding& each) {
    return each.status == Status::New && each.call().spec == op.spec;
  };
  if (std::ranges::any_of(result.findings, is_new_here)) return;
  pugi::xml_node test =
      add_test_case(suite, fmt::format("{}: no new finding", op.spec->schema.name));
  const Counts counts = op.total();
  if (counts.judged() == 0) add_test_outcome(test, "skipped", "no case was judged", "");
  test.append_child("system-out").text() =
      fmt::format("{} accepted, {} refused, {} failed in a known way", counts.accepted,
                  counts.refused, counts.failed)
          .c_str();
}

std::string run_output(const GateResult& result) {
  std::string text = fmt::format("seed {}. {}\n{}", result.seed, verdict_reason(result),
                                 instrumentation_text(result));
  if (const Findings fresh = findings_that_are(Status::New, result); !fresh.empty()) {
    text += "\nnew findings: " + severity_counts(fresh);
  }
  for (const std::string& each : not_judged_texts(result)) text += "\nnot judged: " + each;
  for (const std::string& each : result.notices) text += "\nnote: " + each;
  return legible(text, true);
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
  conclusive.append_child("system-out").text() = run_output(result).c_str();
  // The findings come first, so that the operators are in the order of their worst.
  for (const Finding& finding : result.findings) {
    add_finding_test(suite_of(root, *finding.call().spec), finding, result, replay_command);
  }
  for (const OperatorResult& op : result.operators) {
    add_operator_test(suite_of(root, *op.spec), op, result);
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
