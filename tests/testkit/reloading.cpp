// The test kit keeps the machines that it has loaded, and must notice when a test rewrites a file.

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fixture.hpp"
#include "support/os/files.hpp"

namespace {

void write_base(const std::filesystem::path& path, unsigned compute_units) {
  std::ofstream(path) << R"({"extends": "pocl", "platforms": [{"devices": [{"info": )"
                      << R"({"CL_DEVICE_MAX_COMPUTE_UNITS": )" << compute_units << "}}]}]}";
}

}  // namespace

TEST_CASE("a persona follows changes to every profile that it is made from") {
  const clpersona::os::ScratchDirectory scratch;
  const std::filesystem::path folder = scratch.path();
  const std::filesystem::path base = folder / "changing-base.json";
  std::ofstream(folder / "middle.json") << R"({"extends": "./changing-base.json"})";
  std::ofstream(folder / "top.json") << R"({"extends": "./middle.json"})";
  setenv("CLPERSONA_PATH", folder.c_str(), 1);

  const std::vector<std::string> personas{base, folder / "top.json", "changing-base",
                                          R"({"extends": ")" + base.string() + R"("})"};
  for (const unsigned compute_units : {3U, 5U, 3U}) {
    write_base(base, compute_units);
    for (const std::string& persona : personas) {
      CAPTURE(persona);
      CHECK(clpersona::ScopedPersona(persona).number(CL_DEVICE_MAX_COMPUTE_UNITS) == compute_units);
    }
  }
  unsetenv("CLPERSONA_PATH");
}
