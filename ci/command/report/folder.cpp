// The files of a report folder, which may hold the user's own files too.
#include "ci/command/gate/files.h"
#include "ci/command/report/formats.h"
#include "oracles/case/scanner.h"

namespace stridewise::suite {
namespace {

namespace fs = std::filesystem;

// Whether `text` is `pattern`, in which each '*' stands for any text.
bool fits(std::string_view text, std::string_view pattern) {
  size_t star = pattern.find('*');
  if (!text.starts_with(pattern.substr(0, star))) return false;
  for (text.remove_prefix(star);;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == pattern.npos) return text.ends_with(pattern);
    const size_t at = text.find(pattern.substr(0, star));
    if (at == text.npos) return false;
    text.remove_prefix(at + star);
  }
}

struct Format {
  const char* file;
  std::string (*render)(const GateResult&, const ReplayCommand&);

  // How any release has written it, from its first byte to its last. So a file that only mentions
  // Stridewise, or a report with the user's notes before or after it, is the user's.
  std::vector<std::string> outlines;

  // What it never holds, though several of them joined into one file would.
  std::string_view joint;
};

const std::array<Format, 5>& formats() {
  static const std::array<Format, 5> all{{
      {"report.json",
       json_report,
       {"{\n \"format\": 1,\n \"verdict\": \"*\",\n \"target\": \"*\",\n \"seed\": *,\n"
        " \"cases\": *,\n \"seconds\": *\n \"findings\": [*\n}\n"},
       "\n{"},
      {"junit.xml",
       junit_report,
       {"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"stridewise *"
        "<testcase classname=\"stridewise\" name=\"the run is conclusive\"*</testsuites>\n"},
       "\n<?xml"},
      {"report.sarif",
       sarif_report,
       {"{\n \"version\": \"2.1.0\",\n*\n     \"name\": \"Stridewise\",\n*\n    \"cases\": *"
        "\n   }\n  }\n ]\n}\n"},
       "\n{"},
      {"summary.md",
       markdown_report,
       {concat("## * Stridewise: *\n\nTarget `*", kMarkdownEnd),
        // Releases that wrote no such end finished with the table, or with a list if no case ran.
        "## * Stridewise: *\n\nTarget `*<summary>Cases by operator</summary>*|\n\n</details>\n",
        "## * Stridewise: *\n\n* 0 cases*\n\nTarget `*`\n\n",
        "## * Stridewise: *\n\n* 0 cases*\n\nTarget `* more, which report.html lists\n\n",
        "## * Stridewise: *\n\n* 0 cases*\n\nTarget `* s.\n\n"},
       "\n## "},
      {"report.html",
       html_report,
       {"<!doctype html>\n* · Stridewise</title>*<footer>Stridewise *</script>\n</body>\n"
        "</html>\n"},
       "\n<!doctype"},
  }};
  return all;
}

enum class Owner { Nobody, Stridewise, User };

// Stridewise makes no links, so one is the user's wherever it leads.
Owner owner_of(const fs::path& folder, const Format& format) {
  const fs::path path = folder / format.file;
  std::error_code error;
  const fs::file_type type = fs::symlink_status(path, error).type();
  if (type == fs::file_type::not_found) return Owner::Nobody;
  if (error) throw InputError(concat(path.string(), ": ", error.message()));
  if (type != fs::file_type::regular) return Owner::User;
  const std::string text = read_file(path);
  if (text.find(format.joint) != std::string::npos) return Owner::User;
  const auto has_outline = [&](std::string_view outline) { return fits(text, outline); };
  return std::ranges::any_of(format.outlines, has_outline) ? Owner::Stridewise : Owner::User;
}

void refuse_if_users(const fs::path& folder, const Format& format) {
  if (owner_of(folder, format) != Owner::User) return;
  throw InputError(concat((folder / format.file).string(),
                          " is in the way of the report, and Stridewise did not write it; move it, "
                          "or give --report another folder"));
}

void prepare_for(const fs::path& folder, std::span<const Format> to_write) {
  make_folder(folder);
  for (const Format& format : to_write) refuse_if_users(folder, format);
  require_writable(folder);
  for (const Format& format : formats()) {
    if (owner_of(folder, format) == Owner::Stridewise) remove_file(folder / format.file);
  }
}

// The user may have put a file there during the run.
void write_report(const fs::path& folder, const Format& format, std::string_view contents) {
  refuse_if_users(folder, format);
  const FolderLock lock({folder / format.file});
  refuse_if_users(folder, format);  // the lock may have taken long
  lock.write(folder / format.file, contents);
}

}  // namespace

void prepare_report_folder(const fs::path& folder) { prepare_for(folder, formats()); }

void prepare_json_report_folder(const fs::path& folder) {
  prepare_for(folder, std::span(formats()).first(1));
}

void write_reports(const fs::path& folder, const GateResult& result,
                   const ReplayCommand& replay_command) {
  std::vector<std::function<void()>> writes;
  for (const Format& format : formats()) {
    writes.emplace_back(
        [&] { write_report(folder, format, format.render(result, replay_command)); });
  }
  try_each(writes);
}

void write_json_report(const fs::path& folder, std::string_view contents) {
  write_report(folder, formats().front(), contents);
}

}  // namespace stridewise::suite
