#include "tools/baseline/baseline_file.hpp"

#include <sstream>
#include <utility>

#include "support/error.hpp"
#include "support/os/encoding.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::tools {
namespace {

constexpr std::size_t max_baseline_bytes = std::size_t{64} << 20;

std::string baseline_text(const std::string& path) {
  std::string text = os::read_file(path, max_baseline_bytes);
  // PowerShell's ">" writes UTF-16.
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = os::utf16_to_utf8(text);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

BaselineSection parse_heading(std::string_view content) {
  const std::vector<std::string> words = split(content.substr(1, content.size() - 2));
  if (!content.ends_with(']') || words.empty() || words.size() > 2) {
    fail("expected a heading such as [nvidia-h100], [amd-*] or [nvidia-h100 name-of-test]");
  }
  return {.persona = words[0], .test = words.size() == 2 ? words[1] : ""};
}

void add_line(BaselineFile& file, BaselineLine line, std::string_view content) {
  if (content.starts_with("<<<<<<<")) fail("a merge has left a conflict here");
  if (file.sections.empty()) {
    const std::size_t gap = line.above.rfind("\n\n");
    const std::size_t size = gap == std::string::npos ? line.above.size() : gap + 1;
    file.introduction = line.above.substr(0, size);
    line.above.erase(0, size);
  }
  if (content.starts_with('[')) {
    file.sections.push_back(parse_heading(content));
    file.sections.back().heading = std::move(line);
    return;
  }
  line.entry = parse_baseline_entry(split(content));
  if (file.sections.empty()) file.sections.emplace_back();
  file.sections.back().lines.push_back(std::move(line));
}

}  // namespace

std::string BaselineFile::text() const {
  std::string text = introduction;
  for (const BaselineSection& section : sections) {
    const BaselineLine& heading = section.heading;
    text += heading.above + heading.text + (heading.text.empty() ? "" : "\n");
    for (const BaselineLine& line : section.lines) text += line.above + line.text + "\n";
  }
  return text + last_comments;
}

BaselineFile read_baseline(const std::string& path) {
  BaselineFile file{.path = path};
  std::istringstream lines(baseline_text(path));
  std::string comments;
  std::string text;
  for (std::size_t number = 1; std::getline(lines, text); ++number) {
    if (text.ends_with('\r')) text.pop_back();
    const std::string_view content = trim(std::string_view(text).substr(0, text.find('#')));
    if (content.empty()) {
      comments += text + "\n";
      continue;
    }
    try {
      add_line(file, {std::exchange(comments, {}), text, number}, content);
    } catch (const Error& error) {
      fail("{}:{}: {}", path, number, error.what());
    }
  }
  (file.sections.empty() ? file.introduction : file.last_comments) = comments;
  return file;
}

std::string_view trailing_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  if (mark == std::string_view::npos) return {};
  return line.substr(line.substr(0, mark).find_last_not_of(" \t") + 1);
}

}  // namespace clpersona::tools
