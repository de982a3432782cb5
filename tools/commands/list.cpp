#include <algorithm>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "persona/catalogue/selection.hpp"
#include "persona/model/capabilities.hpp"
#include "persona/model/summary.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/json_text.hpp"
#include "support/os/host.hpp"
#include "support/text.hpp"
#include "tools/common/columns.hpp"
#include "tools/common/command.hpp"
#include "tools/html/catalogue_site.hpp"

namespace clpersona::tools {
namespace {

using persona::Candidate;
using ListRow = std::vector<std::string>;

struct ListRequest {
  std::vector<std::string> conditions;
  bool json = false;
  bool names = false;
  std::string html;
};

std::string_view origin_name(const persona::Profile& profile) {
  return persona::origin_kind_names.at(static_cast<std::size_t>(profile.origin.kind));
}

std::vector<Candidate> matching_devices(const persona::Profile& profile,
                                        const persona::Filter& filter) {
  std::vector<Candidate> found;
  for (const persona::Platform& platform : profile.platforms) {
    for (const persona::Device& device : platform.devices) {
      if (filter.matches(profile, platform, device)) found.push_back({profile, platform, device});
    }
  }
  return found;
}

/// On one line, and short enough for the table to fit a wide terminal.
std::string list_cell(std::string_view text, std::size_t width) {
  std::string cell = printable_line(join(split(text), " "));
  if (cell.size() <= width) return cell;
  std::size_t end = width - 2;
  while (end > 0 && (cell[end] & 0xC0) == 0x80) --end;  // not inside a UTF-8 sequence
  return cell.substr(0, end) + "..";
}

ListRow device_cells(const persona::Device& device) {
  return {list_cell(vendor_name(device), 12), list_cell(device_title(device), 40),
          list_cell(device.info.text(CL_DRIVER_VERSION), 20),
          persona::version_title(opencl_version(device)),
          byte_size(device.info.number(CL_DEVICE_GLOBAL_MEM_SIZE))};
}

/// One row for each run of identical devices. The first row has the persona's name.
void add_list_rows(const persona::Profile& profile, const persona::Filter& filter,
                   std::vector<ListRow>& rows) {
  std::vector<std::pair<ListRow, std::size_t>> runs;
  for (const Candidate& candidate : matching_devices(profile, filter)) {
    ListRow cells = device_cells(candidate.device);
    if (runs.empty() || runs.back().first != cells) runs.emplace_back(std::move(cells), 0);
    ++runs.back().second;
  }
  if (runs.empty()) runs.push_back({{"", "no device", "", "", ""}, 1});
  bool is_first = true;
  for (auto& [cells, count] : runs) {
    if (count > 1) cells[1] = format("{} x {}", count, cells[1]);
    cells.insert(cells.begin(), is_first ? printable_line(profile.name) : "");
    cells.emplace_back(is_first ? origin_name(profile) : "");
    rows.push_back(cells);
    is_first = false;
  }
}

void print_list_table(const persona::Selection& selection, const persona::Filter& filter) {
  std::vector<ListRow> rows{{"NAME", "VENDOR", "DEVICE", "DRIVER", "VERSION", "MEMORY", "ORIGIN"}};
  for (const auto& selected : selection.personas) add_list_rows(selected.profile, filter, rows);
  std::cout << aligned_columns(rows);
}

OrderedJson listed_device_json(const Candidate& candidate) {
  const persona::Device& device = candidate.device;
  return {{"vendor", vendor_name(device)},
          {"device", device_title(device)},
          {"platform", trim(candidate.platform.info.text(CL_PLATFORM_NAME))},
          {"driver", trim(device.info.text(CL_DRIVER_VERSION))},
          {"version", persona::version_title(opencl_version(device))},
          {"memory", device.info.number(CL_DEVICE_GLOBAL_MEM_SIZE)}};
}

void print_list_json(const persona::Selection& selection, const persona::Filter& filter) {
  std::vector<std::string> lines;
  for (const auto& [entry, profile] : selection.personas) {
    OrderedJson devices = OrderedJson::array();
    for (const Candidate& candidate : matching_devices(profile, filter)) {
      devices.push_back(listed_device_json(candidate));
    }
    OrderedJson item{{"name", entry.name}};
    if (!devices.empty()) item.update(devices[0]);
    item.update({{"origin", origin_name(profile)},
                 {"description", profile.description},
                 {"source", profile.origin.source},
                 {"path", entry.path},
                 {"devices", devices}});
    lines.push_back("\n  " + json_line(item));
  }
  std::cout << '[' << join(lines, ",") << (lines.empty() ? "]\n" : "\n]\n");
}

int list_personas(const ListRequest& request) {
  if (!request.html.empty() && (request.json || request.names)) {
    fail("--html cannot be combined with --json or --names");
  }
  const std::string conditions = persona::all_of_conditions(request.conditions);
  const persona::Filter filter(conditions);
  const auto select =
      request.names && !request.json ? persona::select_entries : persona::select_personas;
  const persona::Selection selection = select(filter, os::available_processors());
  for (const std::string& warning : selection.warnings) {
    std::cerr << message_line("warning: " + warning);
  }
  if (!request.html.empty()) {
    const std::string page =
        write_catalogue_site(request.html, selection.personas, filter, conditions);
    std::cout << format("{}: {}\n", printable_line(page),
                        counted(selection.personas.size(), "persona"));
  } else if (request.json) {
    print_list_json(selection, filter);
  } else if (request.names) {
    for (const auto& selected : selection.personas) {
      std::cout << printable_line(selected.entry.name) << '\n';
    }
  } else if (selection.personas.empty()) {
    std::cerr << "clpersona: no persona matches\n";
  } else {
    print_list_table(selection, filter);
  }
  return 0;
}

}  // namespace

Command list_command() {
  const auto request = std::make_shared<ListRequest>();
  return {
      "list",
      "List the catalogue, and the personas on CLPERSONA_PATH",
      {"clpersona list", "clpersona list --where core", "clpersona list --where 'not cl_khr_fp16'",
       "clpersona list --where 'CL_DEVICE_LOCAL_MEM_SIZE < 48KiB'",
       "clpersona list --where 'vendor == amd and version >= 2.0 and image_support' --json",
       "clpersona list --where 'type == gpu and svm_capabilities has atomics' --names",
       "clpersona list --html site"},
      {{"--where", &request->conditions,
        "List only devices that match: core, extension names, or queries compared with == != < "
        "<= > >= or has, combined with and, or, not",
        "EXPR"},
       {"--json", &request->json, "Print a JSON array of objects, each with \"name\""},
       {"--names", &request->names, "Print only the names, one per line"},
       {"--html", &request->html, "Write a static site that filters and compares the personas",
        "FOLDER"}},
      [request] { return list_personas(*request); }};
}

}  // namespace clpersona::tools
