// The files of a report folder.
#include "ci/gate/files.h"
#include "ci/report/formats.h"

namespace stridewise::suite {
namespace {

struct Format {
  const char* file;
  std::string (*render)(const GateResult&, const ReplayCommand&);
};

constexpr Format kFormats[] = {{"report.json", json_report},
                               {"junit.xml", junit_report},
                               {"report.sarif", sarif_report},
                               {"summary.md", markdown_report},
                               {"report.html", html_report}};

}  // namespace

void prepare_report_folder(const std::filesystem::path& folder) {
  make_folder(folder);
  for (const Format& format : kFormats) std::filesystem::remove(folder / format.file);
}

void write_reports(const std::filesystem::path& folder, const GateResult& result,
                   const ReplayCommand& replay_command) {
  for (const Format& format : kFormats) {
    write_file(folder / format.file, format.render(result, replay_command));
  }
}

}  // namespace stridewise::suite
