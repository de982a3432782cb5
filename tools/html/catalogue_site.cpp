#include "tools/html/catalogue_site.hpp"

#include <filesystem>
#include <fstream>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"
#include "tools/common/escaping.hpp"
#include "tools/html/catalogue_data.hpp"
#include "tools/html/embedded_files.hpp"

namespace clpersona::tools {
namespace {

/// In the first line of every file of the site. Never change it: it is how we know our own files.
constexpr std::string_view site_mark = "Written by clpersona list --html";

struct SiteFile {
  std::string_view name;
  std::string text;
};

/// Browsers load no modules from file://, so the scripts are joined, in the order of their use.
std::string joined_site_files(std::initializer_list<std::string_view> names) {
  std::string text = format("/* {} */\n", site_mark);
  for (const std::string_view name : names) text.append(embedded_file(name)).append("\n");
  return text;
}

/// With a part that changes with the content, so that no browser mixes new and cached files.
std::string site_address(const SiteFile& file) {
  return format("{}?{:.12}", file.name, to_hex(hash_bytes(file.text)));
}

void check_site_file_is_ours(const std::filesystem::path& path) {
  std::error_code unreadable;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path, unreadable);
  if (!std::filesystem::exists(status)) return;
  std::array<char, 128> start{};
  if (std::filesystem::is_regular_file(status))
    std::ifstream(path).read(start.data(), start.size());
  if (std::string_view(start.data(), start.size()).find(site_mark) == std::string_view::npos) {
    fail("{}: clpersona did not write this file; choose another folder, or remove it first",
         path.string());
  }
}

}  // namespace

std::string write_catalogue_site(const std::string& folder,
                                 const std::vector<persona::SelectedPersona>& personas,
                                 const persona::Filter& filter, std::string_view conditions) {
  const SiteFile style{"clpersona.css", joined_site_files({"page.css", "catalogue.css"})};
  const SiteFile data{"clpersona-data.js", format("/* {} */\nconst catalogueData = {};\n",
                                                  site_mark, catalogue_data(personas, filter))};
  const SiteFile script{
      "clpersona.js",
      joined_site_files({"model.js", "dom.js", "widgets.js", "conditions.js", "personas_view.js",
                         "persona_view.js", "compare_view.js", "facts_view.js", "fact_view.js",
                         "conduct_view.js", "router.js"})};
  std::string names;
  for (const persona::SelectedPersona& selected : personas) {
    names += format("<li>{}</li>", xml_escaped(selected.profile.name));
  }
  const std::string selection =
      filter.is_empty()
          ? ""
          : format(" It has only the devices that match <code>{}</code>.", xml_escaped(conditions));
  const SiteFile page{
      "index.html",
      format(fmt::runtime(embedded_file("catalogue.html")), site_mark, site_address(style),
             site_address(data), site_address(script), names, CLPERSONA_VERSION, selection)};

  // The page comes last, so that it never names a file that is missing.
  const std::array files{&style, &data, &script, &page};
  const std::filesystem::path root = folder;
  for (const SiteFile* file : files) check_site_file_is_ours(root / file->name);
  os::make_directories(folder);
  for (const SiteFile* file : files) os::write_file((root / file->name).string(), file->text);
  return (root / page.name).string();
}

}  // namespace clpersona::tools
